"""Running a plan's fits on a Dask cluster. Used only if the user gives a scheduler's address."""

from __future__ import annotations

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sklearn.base import BaseEstimator

from workbench import __version__
from workbench.engine.core.scope import Stop, current, scoped
from workbench.evaluation.cluster_software import SoftwareCheck
from workbench.evaluation.dataset import Dataset, Split
from workbench.evaluation.fits import Fit, MemberPath, Recorder, fit_once
from workbench.evaluation.plan import Executor, Plan, Request
from workbench.runtime.errors import UserError

if TYPE_CHECKING:
    from distributed import Client, Future

CONNECT_SECONDS = 5
NO_WORKER_SECONDS = 30
POLL_SECONDS = 0.05
UNWANTED_STATES = ("cancelled", "released", "forgotten")


@contextmanager
def connect(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise UserError(
            'Dask is not installed. Run "python3 packaging/launch.py --with cluster", '
            'or "pip install distributed".'
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TimeoutError):
        raise UserError(
            f"No Dask scheduler answers at {address}. "
            "Check the address (such as tcp://127.0.0.1:8786), or train without it."
        ) from None
    with client:
        yield _Cluster(client, address)


class _Cluster:
    def __init__(self, client: Client, address: str) -> None:
        self.client = client
        self.address = address
        self.datasets: dict[str, Future] = {}
        self.software = SoftwareCheck(client, address)

    def __call__(self, plan: Plan, requests: Sequence[Request]) -> None:
        try:
            self.software.require(request.estimator for request in requests)
            self._collect(plan, self._submit(plan, requests))
        except OSError:
            raise self._lost_scheduler() from None

    def _submit(self, plan: Plan, requests: Sequence[Request]) -> dict[Future, Request]:
        data = self._send(plan.data)
        waiting = {}
        for position, request in enumerate(requests):
            future = self.client.submit(
                _fit_remotely,
                request.estimator,
                data,
                request.split,
                keep_model=request.keep_model,
                watched=request.watched,
                version=__version__,
                pure=False,
                priority=-position,
            )
            waiting[future] = request
            plan.announce(request)
        return waiting

    def _send(self, data: Dataset) -> Future:
        # As a task, not scattered: the scheduler then keeps a copy, to send again if the workers
        # that hold it die.
        if data.key not in self.datasets:
            task_name = f"dataset-{data.key}"
            self.datasets[data.key] = self.client.submit(_unwrap, _Parcel(data), key=task_name)
        return self.datasets[data.key]

    def _collect(self, plan: Plan, waiting: dict[Future, Request]) -> None:
        stop = current().stop
        last_had_workers = time.monotonic()
        try:
            while waiting and not stop.keeping:
                stop.check()
                time.sleep(POLL_SECONDS)
                finished = [future for future in waiting if future.done()]
                for future in finished:
                    request = waiting.pop(future)
                    plan.accept(request, self._fit_of(future, request))
                if self.client.status == "running" and self.software.check_workers():
                    last_had_workers = time.monotonic()
                elif time.monotonic() - last_had_workers > NO_WORKER_SECONDS:
                    raise UserError(
                        f"The scheduler at {self.address} has no workers. "
                        "Start some, or train without it."
                    )
        finally:
            for future in waiting:
                future.release()

    def _fit_of(self, future: Future, request: Request) -> Fit:
        if future.cancelled():
            raise self._lost_scheduler()
        try:
            return future.result()
        except Exception as error:
            self.software.check_workers()  # one may have joined since the last look
            raise request.recipe.failure(error) from error

    def _lost_scheduler(self) -> UserError:
        return UserError(f"The scheduler at {self.address} was lost. Train again when it is back.")


class _Parcel:
    """Hides a dataclass from Dask, which would take it apart to look for tasks."""

    def __init__(self, data: Dataset) -> None:
        self.data = data


def _unwrap(parcel: _Parcel) -> Dataset:
    return parcel.data


def _fit_remotely(
    estimator: BaseEstimator,
    data: Dataset,
    split: Split,
    *,
    keep_model: bool,
    watched: bool,
    version: str,
) -> Fit:
    from distributed import get_worker

    if version != __version__:
        raise UserError(f"the cluster runs Ensemble Workbench {__version__}, and this is {version}")
    worker = get_worker()
    task_name = worker.get_current_task()

    def end_if_unwanted(path: MemberPath, event: object) -> None:
        task = worker.state.tasks.get(task_name)
        if task is None or task.state in UNWANTED_STATES:
            raise UserError("it was cancelled")

    recorder = Recorder(forward=end_if_unwanted)
    with scoped(stop=Stop(), threads=1):  # Dask already runs one fit per core
        return fit_once(
            estimator, data, split, keep_model=keep_model, watched=watched, recorder=recorder
        )
