"""A scheduler or a worker that lacks a package is named, and no model is blamed."""

import sys
from importlib import import_module

import pytest

from tests.making import LINEAR, block, mixed_frame, problem_of
from workbench.evaluation.cluster import connect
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


def train_on(cluster, record):
    problem = problem_of(mixed_frame(60))
    with connect(cluster.scheduler_address) as executor:
        return Training(problem, design_from_record(record), Cache(), executor=executor).run()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        ("import sys; sys.modules['workbench'] = None", "does not have Ensemble Workbench"),
        ("import sys; sys.modules['lightgbm'] = None", "does not have 'lightgbm'"),
        ("import workbench; workbench.__version__ = '0.1'", "has Ensemble Workbench 0.1"),
    ],
)
def test_a_worker_without_the_right_packages_is_named(spoil, cause):
    pytest.importorskip("lightgbm")
    design = block("bagging", block("lightgbm"))
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **LOCAL) as cluster:
        with distributed.Client(cluster, set_as_default=False) as client:
            (worker,) = client.run(exec, spoil, {})
        with pytest.raises(UserError) as refusal:
            train_on(cluster, design)
    assert f"worker at {worker} {cause}" in str(refusal.value)


def test_a_scheduler_without_the_package_is_named(monkeypatch):
    import_module("workbench.engine.learners.linear")
    with distributed.LocalCluster(
        n_workers=0, **LOCAL
    ) as cluster:  # its scheduler runs in this process
        monkeypatch.setitem(sys.modules, "workbench", None)
        with pytest.raises(UserError, match=r"scheduler at \S+ does not have Ensemble Workbench"):
            train_on(cluster, LINEAR)
