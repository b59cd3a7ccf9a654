"""Running a plan's fits on a Dask cluster. Nothing here is used unless the user gives a scheduler's address."""

from __future__ import annotations

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from workbench import __version__
from workbench.engine.core.scope import Stop, current, scoped
from workbench.evaluation.cluster_software import SoftwareCheck
from workbench.evaluation.dataset import Dataset, Split
from workbench.evaluation.events import Began
from workbench.evaluation.fits import Fit, fit_once
from workbench.evaluation.plan import Executor, Plan, Request, failure_of
from workbench.runtime.errors import UserError

CONNECT_SECONDS = 5
NO_WORKER_SECONDS = 30
POLL_SECONDS = 0.05


def _fit_remotely(
    estimator: Any, data: Dataset, split: Split, keep_model: bool, watched: bool, version: str
) -> Fit:
    from distributed import get_worker

    if version != __version__:
        raise UserError(f"the cluster runs Ensemble Workbench {__version__}, and this is {version}")
    worker, stop = get_worker(), Stop()
    key = worker.get_current_task()

    def notice_cancel(*_: object) -> None:
        task = worker.state.tasks.get(key)
        if task is None or task.state in ("cancelled", "released", "forgotten"):
            raise UserError("it was cancelled")

    with scoped(stop=stop, threads=1):  # Dask already runs one fit per core
        return fit_once(estimator, data, split, keep_model, watched, notice_cancel)


class _Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self.client, self.address = client, address
        self.sent: dict[str, Any] = {}
        self.software = SoftwareCheck(client, address)

    def _dataset(self, data: Dataset) -> Any:
        # As a task, not scattered: the scheduler then keeps a copy to send again if the workers that hold it die.
        if data.key not in self.sent:
            self.sent[data.key] = self.client.submit(
                _same, _Parcel(data), key=f"dataset-{data.key}"
            )
        return self.sent[data.key]

    def __call__(self, plan: Plan, requests: Sequence[Request]) -> None:
        try:
            self.software.require(request.recipe.estimator for request in requests)
            self._run(plan, requests)
        except OSError:
            raise UserError(
                f"The scheduler at {self.address} was lost. Train again when it is back."
            ) from None

    def _run(self, plan: Plan, requests: Sequence[Request]) -> None:
        data = self._dataset(plan.data)
        stop = current().stop
        waiting = {}
        for at, request in enumerate(requests):
            recipe, *rest = request
            future = self.client.submit(
                _fit_remotely, recipe.estimator, data, *rest, __version__, pure=False, priority=-at
            )
            waiting[future] = request
            plan.on_event(Began(recipe.blocks[()], request.split))
        staffed = time.monotonic()
        try:
            while waiting and not stop.keeping:
                stop.check()
                time.sleep(POLL_SECONDS)
                for future in [future for future in waiting if future.done()]:
                    request = waiting.pop(future)
                    if future.cancelled():
                        raise UserError(
                            f"The scheduler at {self.address} was lost. Train again when it is back."
                        )
                    try:
                        fit = future.result()
                    except Exception as error:
                        self.software.check_workers()  # one may have joined since the last look
                        raise failure_of(request.recipe, error) from error
                    plan.accept(request, fit)
                if self.client.status == "running" and self.software.check_workers():
                    staffed = time.monotonic()
                elif time.monotonic() - staffed > NO_WORKER_SECONDS:
                    raise UserError(
                        f"The scheduler at {self.address} has no workers. Start some, or train without it."
                    )
        finally:
            for future in waiting:
                future.release()


class _Parcel:
    """Hides a dataclass from Dask, which would take it apart to look for tasks."""

    def __init__(self, data: Dataset) -> None:
        self.data = data


def _same(parcel: _Parcel) -> Dataset:
    return parcel.data


@contextmanager
def connect(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise UserError(
            'Dask is not installed. Run "python3 packaging/launch.py --with cluster", or "pip install distributed".'
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TimeoutError):
        raise UserError(
            f"No Dask scheduler answers at {address}. Check the address (such as tcp://127.0.0.1:8786), "
            "or train without it."
        ) from None
    with client:
        yield _Cluster(client, address)
