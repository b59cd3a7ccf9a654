"""What the views of the Sample weights tab have in common."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from PySide6.QtWidgets import QWidget

from workbench.model.insight.weights.boosting import Boosting
from workbench.model.insight.weights.frame import Frame
from workbench.runtime.answer import Array

Show = Callable[[], object]  # puts on screen what was prepared
Prepare = Callable[[Frame], Show]  # runs off the GUI thread


@dataclass(frozen=True, eq=False, kw_only=True)
class WeightsSubject:
    """The block on show, and the rows selected in it."""

    boosting: Boosting
    is_finished: bool
    selected: Array  # dataset rows
    ranked: Array  # the same with the heaviest first, or none while they are being ranked


class WeightsView(Protocol):
    """Only the view on show is asked to follow."""

    @property
    def widget(self) -> QWidget: ...
    @property
    def controls(self) -> QWidget:
        """They stand beside the view buttons."""

    def follow(self, subject: WeightsSubject) -> Prepare:
        """Returns how to prepare a round of it, as the view's controls are set now."""
