"""What a plot or a table needs from the panel or dialog that holds it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Protocol, TypeVar, runtime_checkable

from PySide6.QtWidgets import QWidget

from workbench.data.writing.clipboard import Pasteable
from workbench.runtime.answer import Array

Result = TypeVar("Result")
Holder = TypeVar("Holder")


class Background(Protocol):
    """Runs one piece of work at a time off the GUI thread, and calls `done` back on it."""

    def start(self, work: Callable[[], Result], done: Callable[[Result], object]) -> None:
        """Cancel what is running."""

    def follow(self, work: Callable[[], Result], done: Callable[[Result], object]) -> None:
        """Let what is running finish first, so that a moving slider keeps getting answers."""

    def cancel(self) -> None: ...


@runtime_checkable
class Saver(Protocol):
    def ask_save_path(self, title: str, name: str, kinds: str) -> Path | None: ...

    def write_file(self, path: Path, write: Callable[[], object]) -> None:
        """`write` runs in the background, unless `path` is a file that the work rests on."""


class RowHost(Protocol):
    """For views of the data's rows, which share one selection. Rows are table rows, from 0."""

    def background(self) -> Background: ...

    def selected_rows(self) -> Array: ...

    def select_rows(self, rows: Array) -> None:
        """The row that matters most comes first."""

    def on_rows_selected(self, slot: Callable[[], object]) -> None: ...


class RowPlotHost(RowHost, Saver, Protocol):
    pass


class Outputs(Protocol):
    """Both do their work in the background."""

    def write(self, path: Path, work: Callable[[], object]) -> None: ...

    def copy(self, work: Callable[[], Pasteable]) -> None: ...


@runtime_checkable
class OutputHost(Protocol):
    """The window, through which a table in any of its panels or dialogs is copied and saved."""

    @property
    def outputs(self) -> Outputs: ...


def holder_of(view: QWidget, kind: type[Holder]) -> Holder | None:
    """The nearest widget of that kind around a view."""
    holder = view.parentWidget()
    while holder is not None and not isinstance(holder, kind):
        holder = holder.parentWidget()
    return holder
