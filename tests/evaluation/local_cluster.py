"""A Dask cluster that listens on this computer alone."""

import pytest


def local_cluster(*, n_workers):
    """Its scheduler runs in this process, and each worker in one of its own."""
    distributed = pytest.importorskip("distributed")
    return distributed.LocalCluster(
        n_workers=n_workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
    )
