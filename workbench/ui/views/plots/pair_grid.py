"""A grid with a shaded square and a figure for each pair of things."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import permutations

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.views.host import Saver
from workbench.ui.views.plots.plot import Plot
from workbench.ui.views.plots.saving import Series

DEEPEST_SHADE = 130  # an opacity, of 255, under which text stays legible
MOST_NAMES_ACROSS = 4  # more are told by their numbers
MOST_WITH_FIGURES = 12

PairText = Callable[[int, int], str]


class PairGrid(Plot):
    """The first thing is on top, at y = 0, and the next at y = −1."""

    def __init__(self, name: str, saver: Saver) -> None:
        super().__init__(name, saver)
        self.pair_clicked: Callable[[int, int], object] | None = None
        self.clicked = self._click_pair
        self._count = 0
        self._in_words: PairText | None = None

    def show_pairs(
        self,
        names: Sequence[str],
        values: Array,
        *,
        measure: str,
        figure: PairText,
        in_words: PairText,
    ) -> None:
        """`values` is symmetric. The larger a value, the deeper its square."""
        count = len(names)
        self._count = count
        self._in_words = in_words
        self.begin(measure)
        picture = np.zeros((count, count, 4), dtype=np.uint8)
        picture[:, :, :3] = theme.rgb(theme.colours.accent)
        picture[:, ::-1, 3] = DEEPEST_SHADE * values / (values.max() or 1)
        self.addItem(pg.ImageItem(picture, levels=(0, 255), rect=self._area))
        if count <= MOST_WITH_FIGURES:
            for across, down in permutations(range(count), 2):
                text = pg.TextItem(figure(across, down), theme.colours.text, anchor=(0.5, 0.5))
                text.setPos(across, -down)
                self.addItem(text, ignoreBounds=True)
        self._name_sides(names)
        numbers = np.arange(1.0, count + 1)
        self.series = [Series(name, own, numbers) for name, own in zip(names, values, strict=True)]
        self.reset_zoom()

    @property
    def _area(self) -> QRectF:
        return QRectF(-0.5, 0.5 - self._count, self._count, self._count)

    def _name_sides(self, names: Sequence[str]) -> None:
        across = names
        if len(names) > MOST_NAMES_ACROSS:
            across = [str(number + 1) for number in range(len(names))]
            names = [f"{number}. {name}" for number, name in zip(across, names, strict=True)]
        self.name_ticks("bottom", enumerate(across))
        self.name_ticks("left", [(-position, name) for position, name in enumerate(names)])

    def reset_zoom(self) -> None:
        self.box.setRange(self._area, padding=0)

    def _pair_at(self, x: float, y: float) -> tuple[int, int] | None:
        pair = (round(-y), round(x))
        is_inside = min(pair) >= 0 and max(pair) < self._count
        return pair if is_inside and pair[0] != pair[1] else None

    def _click_pair(self, x: float, y: float) -> None:
        pair = self._pair_at(x, y)
        if pair is not None and self.pair_clicked is not None:
            self.pair_clicked(*pair)

    def describe(self, x: float, y: float) -> str:
        pair = self._pair_at(x, y)
        return "" if pair is None or self._in_words is None else self._in_words(*pair)
