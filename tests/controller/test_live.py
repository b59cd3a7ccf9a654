from types import SimpleNamespace

import pytest

from tests.making import mixed_frame, problem_of
from workbench.controller.live import Live
from workbench.engine.core.scope import Round
from workbench.evaluation.dataset import ALL_ROWS
from workbench.evaluation.events import Began, Ended, Planned, Reported
from workbench.model.design.design import Design


@pytest.fixture
def live():
    live = Live(problem_of(mixed_frame(30)), Design())
    live.on_event(Planned(("slow", "slow", "quick", "quick")))
    return live


def test_a_blocks_state_follows_its_fits(live):
    states = [live.state("slow")]
    for _ in range(2):
        live.on_event(Began("slow", ALL_ROWS))
        states.append(live.state("slow"))
        live.on_event(Ended("slow", ALL_ROWS, seconds=1))
    states.append(live.state("slow"))
    assert states == ["Waiting", "Fit 1 of 2", "Fit 2 of 2", "Trained"]
    assert live.state("cached") == ""


def test_progress_counts_each_block_by_its_seconds(live):
    live.on_event(Ended("slow", ALL_ROWS, seconds=9))
    live.on_event(Ended("quick", ALL_ROWS, seconds=1))
    live.on_event(Ended("quick", ALL_ROWS, seconds=1))
    assert live.overall() == pytest.approx(11 / 20)


def test_a_slow_fit_after_quick_ones_counts_by_its_own_pace(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0.0)
    monkeypatch.setattr("workbench.controller.live.time", clock)
    training = Live(problem=None, design=None)
    training.on_event(Planned(("member", "final")))
    training.on_event(Ended("member", ALL_ROWS, seconds=1.0))
    training.on_event(Began("final", ALL_ROWS))

    clock.monotonic = lambda: 10.0
    training.on_event(Reported("final", ALL_ROWS, Round(number=10, total=100)))
    assert training.overall() == pytest.approx((1 + 10) / (1 + 100))
