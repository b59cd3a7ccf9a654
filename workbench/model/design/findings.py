"""What a check says about a design."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple


class Level(StrEnum):
    ERROR = "error"  # an edit that would cause one is refused
    UNFINISHED = "unfinished"  # it stops training too, but is a normal stage of building
    WARNING = "warning"
    COSTLY = "costly"


class Finding(NamedTuple):
    block: str | None  # its uid
    level: Level
    text: str

    @property
    def stops_training(self) -> bool:
        return self.level in (Level.ERROR, Level.UNFINISHED)
