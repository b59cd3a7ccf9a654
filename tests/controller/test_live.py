from types import SimpleNamespace

import pytest

from workbench.controller import live
from workbench.engine.core.scope import Round
from workbench.evaluation.dataset import ALL_ROWS
from workbench.evaluation.events import Began, Ended, Planned, Reported


def test_a_slow_fit_after_quick_ones_counts_by_its_own_pace(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0.0)
    monkeypatch.setattr(live, "time", clock)
    training = live.Live(problem=None, design=None)
    training.on_event(Planned(("member", "final")))
    training.on_event(Ended("member", ALL_ROWS, seconds=1.0))
    training.on_event(Began("final", ALL_ROWS))

    clock.monotonic = lambda: 10.0
    training.on_event(Reported("final", ALL_ROWS, Round(number=10, total=100)))
    assert training.overall() == pytest.approx((1 + 10) / (1 + 100))
