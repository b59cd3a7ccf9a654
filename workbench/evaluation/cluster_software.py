"""Checking that a cluster can unpickle our tasks. If not, Dask hangs or blames the task."""

from __future__ import annotations

from collections.abc import Iterable
from pkgutil import resolve_name  # what runs remotely must not itself need our package
from typing import TYPE_CHECKING

from sklearn.base import BaseEstimator

from workbench import __version__
from workbench.runtime.errors import UserError

if TYPE_CHECKING:
    from distributed import Client

VERSION = "workbench:__version__"
TASK_MODULE = "workbench.evaluation.cluster"
WAY_OUT = "on the scheduler and on every worker and restart them, or train without the cluster."


class SoftwareCheck:
    """Asks the scheduler, and each worker when it is first seen, to import what the fits need."""

    def __init__(self, client: Client, address: str) -> None:
        self.client = client
        self.address = address
        self.names: list[str] = []  # each a module:attribute that every machine must resolve
        self.checked_workers: set[str] = set()

    def require(self, estimators: Iterable[BaseEstimator]) -> None:
        needed = [VERSION, *(f"{module}:__name__" for module in _modules_of(estimators))]
        new_names = [name for name in needed if name not in self.names]
        for name in new_names:
            self._check_scheduler(name)
            self.names.append(name)
            self.checked_workers.clear()
        self.check_workers()

    def check_workers(self) -> int:
        """Returns how many workers there are."""
        workers = set(self.client.nthreads())
        unchecked = sorted(workers - self.checked_workers)
        if unchecked:
            for name in self.names:
                answers = self.client.run(resolve_name, name, workers=unchecked, on_error="return")
                for worker, answer in answers.items():
                    _judge(f"The worker at {worker}", name, answer)
            self.checked_workers.update(unchecked)
        return len(workers)

    def _check_scheduler(self, name: str) -> None:
        try:
            answer = self.client.run_on_scheduler(resolve_name, name)
        except Exception as error:
            answer = error
        _judge(f"The scheduler at {self.address}", name, answer)


def _modules_of(estimators: Iterable[BaseEstimator]) -> list[str]:
    modules = {TASK_MODULE}
    for estimator in set(estimators):
        for part in (estimator, *estimator.get_params(deep=True).values()):
            if hasattr(part, "get_params"):
                modules.add(type(part).__module__)
    return sorted(modules)


def _judge(machine: str, name: str, answer: object) -> None:
    if _is_lost_connection(answer):
        return  # a lost worker's fits are redone, and a lost scheduler has its own message
    if isinstance(answer, ModuleNotFoundError):
        package = f"Ensemble Workbench {__version__}" if name == VERSION else f"'{answer.name}'"
        raise UserError(f"{machine} does not have {package}. Install it {WAY_OUT}")
    if isinstance(answer, Exception):
        reason = " ".join(str(answer).split())
        raise UserError(f"{machine} could not load a package ({reason}). Mend it {WAY_OUT}")
    if name == VERSION and answer != __version__:
        raise UserError(
            f"{machine} has Ensemble Workbench {answer}. Install {__version__} {WAY_OUT}"
        )


def _is_lost_connection(answer: object) -> bool:
    from distributed.comm import CommClosedError

    if isinstance(answer, (CommClosedError, ConnectionError, TimeoutError)):
        return True
    # Dask's failure to connect is a plain OSError, as is a library's failure to load.
    return isinstance(answer, OSError) and "trying to connect" in str(answer)
