"""The file that was last scored in the window."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.model.training.run import Run

if TYPE_CHECKING:  # scoring loads the engine
    from workbench.model.scoring.scoring import Scored


@dataclass(frozen=True, eq=False, kw_only=True)
class ScoredFile:
    scored: Scored
    run: Run | None  # None if an export scored it
    model_source: Path  # the export, or the run's table
    # The file's column for each input that it calls otherwise.
    matches: dict[str, str] = field(default_factory=dict)
