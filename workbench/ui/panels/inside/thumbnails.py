"""A small map for each member of an ensemble."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtWidgets import QGridLayout

from workbench.ui import theme
from workbench.ui.views.host import RowPlotHost
from workbench.ui.views.plots.answer_map import AnswerMap, Shade, Stage
from workbench.ui.widgets import ElidedLabel, boxed, column, label, row, scrolling

MOST_IN_ONE_COLUMN = 4
MOST_THUMBNAILS = 16


def member_colour(position: int) -> str:
    return theme.series_colour(position).name()


class Thumbnail:
    def __init__(self, host: RowPlotHost) -> None:
        self.map = AnswerMap("A member's map", host, small=True)
        self.title = ElidedLabel("")
        self.share = label("", "muted")
        head = row((self.title, 1), self.share, spacing=2)
        self.widget = boxed(column(head, (self.map, 1), spacing=0))

    def show(self, stage: Stage, shade: Shade | None, *, colour: str) -> None:
        is_shown = stage is self.map.stage and shade is self.map.shade
        if not is_shown:
            self.map.show_stage(stage)
            self.map.show_shade(shade, colour=colour)
        self.map.title = self.title.text()


class Thumbnails:
    """They are kept and reused, since a plot is slow to make."""

    def __init__(self, host: RowPlotHost) -> None:
        self._host = host
        self._made: list[Thumbnail] = []
        self.shown: list[Thumbnail] = []
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(4)
        self.widget = scrolling(boxed(self._grid))
        self.widget.setMinimumWidth(0)

    def grow_towards(self, count: int) -> bool:
        """Make one more if needed, so that the window is not held up. True if there are enough."""
        if len(self._made) < min(count, MOST_THUMBNAILS):
            self._made.append(Thumbnail(self._host))
            self._made[-1].widget.setParent(self.widget.widget())
            return False
        return True

    def name(self, titles: Sequence[str], shares: Sequence[str]) -> None:
        if len(self.shown) != min(len(titles), len(self._made)):
            self._arrange(len(titles))
        for thumbnail, title, share in zip(self.shown, titles, shares, strict=False):
            thumbnail.title.setText(title)
            thumbnail.share.setText(share)

    def _arrange(self, count: int) -> None:
        for thumbnail in self.shown:
            self._grid.removeWidget(thumbnail.widget)
            thumbnail.widget.hide()
        self.shown = self._made[:count]
        columns = 1 if count <= MOST_IN_ONE_COLUMN else 2
        self._grid.setColumnStretch(0, 1)
        self._grid.setColumnStretch(1, columns - 1)
        for position, thumbnail in enumerate(self.shown):
            self._grid.addWidget(thumbnail.widget, *divmod(position, columns))
            thumbnail.widget.show()
