import os
import signal
import socket

import numpy as np
import pytest

from tests.making import ADABOOST, FOREST, LINEAR, block, mixed_frame, problem_of
from workbench.engine.core.scope import Cancelled, Stop, scoped
from workbench.evaluation.cluster import connect
from workbench.evaluation.events import Ended
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record
from workbench.model.training.training import Training
from workbench.runtime.errors import UserError

distributed = pytest.importorskip("distributed")
LOCAL = {
    "host": "127.0.0.1",
    "dashboard_address": "127.0.0.1:0",
    "worker_dashboard_address": "127.0.0.1:0",
}


def test_a_cluster_gives_local_results_survives_a_killed_worker_and_cancels():
    problem, design = (
        problem_of(mixed_frame()),
        design_from_record(block("stacking", LINEAR, ADABOOST, FOREST)),
    )
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **LOCAL) as cluster:
        victim, ended, stop = cluster.workers[0].pid, [], Stop()

        def kill_one(event):
            ended.extend([event] * isinstance(event, Ended))
            if len(ended) == 1 and isinstance(event, Ended):
                os.kill(victim, signal.SIGKILL)

        with connect(cluster.scheduler_address) as executor:
            remote = Training(problem, design, Cache(), kill_one, executor).run()
            with scoped(stop=stop), pytest.raises(Cancelled):
                Training(
                    problem,
                    design,
                    Cache(),
                    lambda event: isinstance(event, Ended) and stop.cancel(),
                    executor,
                ).run()
    local = Training(problem, design, Cache()).run()
    assert len(ended) == 48 + 6 and np.array_equal(
        remote.result.answer.values, local.result.answer.values
    )
    assert [len(history) for history in remote.histories.values()] == [12]


def test_an_unreachable_scheduler_is_a_clear_error(monkeypatch):
    monkeypatch.setattr("workbench.evaluation.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with (
            pytest.raises(UserError, match="No Dask scheduler answers"),
            connect(f"tcp://127.0.0.1:{unheard.getsockname()[1]}"),
        ):
            pass
