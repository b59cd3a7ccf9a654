"""The boxes for what a hit is worth, what an action costs, and how many can be afforded."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from workbench.controller.session import Session
from workbench.model.problem.stakes import LARGEST_STAKE, Stakes
from workbench.ui.panels.panel import Watch
from workbench.ui.panels.use.titled import titled
from workbench.ui.widgets import tip
from workbench.ui.widgets.flow import Flow
from workbench.ui.widgets.number_box import NumberBox

# By the field of `Stakes`: its title, and its hint.
BOXES = {
    "hit_value": ("A hit is worth", "What you gain when you act on a row that turns out positive"),
    "action_cost": ("An action costs", "What you pay for every row that you act on, hit or not"),
    "budget": ("Budget", "The most that all the actions may cost"),
    "head_count": ("Head count", "The most rows that you can act on"),
}


class StakesControls:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.boxes: dict[str, NumberBox] = {}
        self._shown = {name: Watch() for name in BOXES}
        parts = []
        for name, (title, hint) in BOXES.items():
            edit = partial(self._edit, name)
            box = NumberBox(
                title, 0, LARGEST_STAKE, edit, whole=name == "head_count", none="not set"
            )
            box.setToolTip(tip(hint))
            self.boxes[name] = box
            parts.append(titled(title, box))
        self.layout = Flow(*parts, spacing=10)

    @property
    def stakes(self) -> Stakes:
        return self._session.document.setup.stakes

    def refresh(self) -> None:
        """Only the boxes whose figure changed, since the user may be typing in another."""
        for name, box in self.boxes.items():
            figure = getattr(self.stakes, name)
            if self._shown[name].changed(figure):
                box.show_value(figure)

    def _edit(self, name: str, figure: float | None) -> None:
        stakes = replace(self.stakes, **{name: figure})  # type: ignore[arg-type]
        self._session.edit_setup("Change the stakes", stakes=stakes)
