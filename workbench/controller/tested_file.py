"""The file on which two models were last tested in the window."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.model.training.run import Run

if TYPE_CHECKING:  # scoring loads the engine
    from workbench.model.insight.runs.on_file import FileTest


@dataclass(frozen=True, eq=False, kw_only=True)
class TestedFile:
    test: FileTest
    old: Run | Path  # or an export
    new: Run

    def is_of(self, old: Run | None, new: Run | None) -> bool:
        """An `old` of None stands for any export."""
        is_old = isinstance(self.old, Path) if old is None else old is self.old
        return is_old and new is self.new

    @property
    def files(self) -> list[Path]:
        return [self.test.path, self.old] if isinstance(self.old, Path) else [self.test.path]
