"""Settings for every test."""

import os

# These must be set before the libraries that read them are imported.
os.environ["QT_QPA_PLATFORM"] = "offscreen"
# This is the layer that aborts if a parallel kernel is entered twice.
os.environ["NUMBA_THREADING_LAYER"] = "workqueue"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_WAIT_POLICY", "passive")  # test processes share the cores

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """No test sees the user's settings and recovery files, or another test's."""
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path_factory.mktemp("home")))
