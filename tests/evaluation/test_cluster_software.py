"""A scheduler or a worker that lacks a package is named, and no model is blamed."""

import sys
from importlib import import_module

import pytest

from tests.evaluation.local_cluster import local_cluster
from tests.making import LINEAR, block, mixed_frame, problem_of
from workbench.evaluation.cluster import connect
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record
from workbench.model.training.training import Training
from workbench.runtime.errors import UserError

distributed = pytest.importorskip("distributed")


def refusal_of(cluster, record):
    problem = problem_of(mixed_frame(60))
    with connect(cluster.scheduler_address) as executor, pytest.raises(UserError) as refusal:
        Training(problem, design_from_record(record), Cache(), executor=executor).run()
    return str(refusal.value)


@pytest.mark.parametrize(
    ("spoiling_code", "cause"),
    [
        ("import sys; sys.modules['workbench'] = None", "does not have Ensemble Workbench"),
        ("import sys; sys.modules['lightgbm'] = None", "does not have 'lightgbm'"),
        ("import workbench; workbench.__version__ = '0.1'", "has Ensemble Workbench 0.1"),
    ],
)
def test_a_worker_without_the_right_packages_is_named(spoiling_code, cause):
    pytest.importorskip("lightgbm")
    with local_cluster(n_workers=1) as cluster:
        with distributed.Client(cluster, set_as_default=False) as client:
            (worker_address,) = client.run(exec, spoiling_code, {})
        refusal = refusal_of(cluster, block("bagging", block("lightgbm")))
    assert f"{worker_address} {cause}" in refusal


def test_a_scheduler_without_the_package_is_named(monkeypatch):
    import_module("workbench.engine.learners.linear")  # while this process still can
    with local_cluster(n_workers=0) as cluster:
        monkeypatch.setitem(sys.modules, "workbench", None)
        refusal = refusal_of(cluster, LINEAR)
        assert f"{cluster.scheduler_address} does not have Ensemble Workbench" in refusal
