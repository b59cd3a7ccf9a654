import os
import signal
import socket

import numpy as np
import pytest

from tests.evaluation.local_cluster import local_cluster
from tests.making import ADABOOST, FOREST, LINEAR, block, mixed_frame, problem_of, train
from workbench.engine.core.scope import Cancelled, Stop, scoped
from workbench.evaluation.cluster import connect
from workbench.evaluation.events import Ended
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record
from workbench.model.training.training import Training
from workbench.runtime.errors import UserError

pytest.importorskip("distributed")
STACK = block("stacking", LINEAR, ADABOOST, FOREST)


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(n_workers=2) as started:
        yield started


def train_on(cluster, on_event):
    problem = problem_of(mixed_frame())
    with connect(cluster.scheduler_address) as executor:
        return Training(problem, design_from_record(STACK), Cache(), on_event, executor).run()


def test_a_cluster_gives_local_results_even_if_a_worker_is_killed(cluster):
    victim = cluster.workers[0].pid
    ended = []

    def kill_after_first_fit(event):
        if isinstance(event, Ended):
            ended.append(event)
            if len(ended) == 1:
                os.kill(victim, signal.SIGKILL)

    remote = train_on(cluster, kill_after_first_fit)
    local = train(mixed_frame(), STACK)
    assert len(ended) == 3 * 16 + 6  # each member with its inner folds, and the final model
    assert np.array_equal(remote.result.answer.values, local.result.answer.values)
    assert [len(history) for history in remote.histories.values()] == [12]


def test_training_on_a_cluster_can_be_stopped(cluster):
    stop = Stop()

    def cancel_after_first_fit(event):
        if isinstance(event, Ended):
            stop.cancel()

    with scoped(stop=stop), pytest.raises(Cancelled):
        train_on(cluster, cancel_after_first_fit)


def test_an_unreachable_scheduler_is_named(monkeypatch):
    monkeypatch.setattr("workbench.evaluation.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        _, port = not_listening.getsockname()
        address = f"tcp://127.0.0.1:{port}"
        with pytest.raises(UserError, match=address), connect(address):
            pass
