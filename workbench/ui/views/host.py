"""What a plot or a table needs from the panel or dialog that holds it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Protocol, TypeVar

from workbench.runtime.answer import Array

Result = TypeVar("Result")


class Background(Protocol):
    """Runs one piece of work at a time off the GUI thread, and calls `done` back on it."""

    def start(self, work: Callable[[], Result], done: Callable[[Result], object]) -> None:
        """Cancel what is running."""

    def follow(self, work: Callable[[], Result], done: Callable[[Result], object]) -> None:
        """Let what is running finish first, so that a moving slider keeps getting answers."""

    def cancel(self) -> None: ...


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
