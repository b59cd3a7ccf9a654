"""What the values in a tree mean: how each place's answer is worded, and how it is shaded."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from workbench.runtime.answer import Array
from workbench.runtime.figures import show_number

MOST_CLASSES_IN_DETAIL = 8
SMALL_STEP = 0.01
LOWER = 0
HIGHER = 1


class Shading(NamedTuple):
    """Per place: a colour of the series, and how strongly it shows, from 0 to 1."""

    colour: Array
    strength: Array
    keys: dict[int, str]  # what each colour stands for


class Answers(Protocol):
    """`values` has a row per place, the root's first."""

    @property
    def verb(self) -> str:
        """What the tree does with a leaf's value."""

    def text(self, values: Array) -> str:
        """Of one place."""

    def detail(self, values: Array) -> str:
        """Of one place, where there is room."""

    def shading(self, values: Array) -> Shading: ...


def _relative(sizes: Array) -> Array:
    """A few extreme leaves must not wash out all the rest."""
    full = np.quantile(sizes, 0.95) or sizes.max() or 1
    return np.minimum(sizes / full, 1)


def _two_sided(amounts: Array, keys: dict[int, str]) -> Shading:
    return Shading(np.where(amounts > 0, HIGHER, LOWER), _relative(np.abs(amounts)), keys)


def _percent(share: float) -> str:
    """Only certainty reads as 0% or 100%."""
    percent = round(100 * share, 6)
    if 99.5 <= percent < 100:
        return ">99%"
    return "<1%" if 0 < percent <= 0.5 else f"{percent:.0f}%"


@dataclass(frozen=True)
class Chances:
    """A probability for each class."""

    class_names: list[str]
    verb = "answers"

    def text(self, values: Array) -> str:
        return f"{_percent(values.max())} {self.class_names[values.argmax()]}"

    def detail(self, values: Array) -> str:
        likeliest = np.argsort(-values, kind="stable")[:MOST_CLASSES_IN_DETAIL]
        present = likeliest[values[likeliest] > 0]
        return ", ".join(f"{_percent(values[one])} {self.class_names[one]}" for one in present)

    def shading(self, values: Array) -> Shading:
        even = 1 / len(self.class_names)
        strength = np.clip((values.max(axis=1) - even) / (1 - even), 0, 1)
        return Shading(values.argmax(axis=1), strength, dict(enumerate(self.class_names)))


@dataclass(frozen=True)
class Amounts:
    """A number in the target's units: the whole answer, or a booster's step towards it."""

    target: str
    are_steps: bool

    @property
    def verb(self) -> str:
        return "adds" if self.are_steps else "answers"

    def text(self, values: Array) -> str:
        return show_number(values[0], signed=self.are_steps)

    def detail(self, values: Array) -> str:
        return f"{self.text(values)} {'to' if self.are_steps else 'for'} {self.target}"

    def shading(self, values: Array) -> Shading:
        if self.are_steps:
            keys = {LOWER: f"Lowers {self.target}", HIGHER: f"Raises {self.target}"}
            return _two_sided(values[:, 0], keys)
        keys = {LOWER: "Below the average", HIGHER: "Above the average"}
        return _two_sided(values[:, 0] - values[0, 0], keys)


@dataclass(frozen=True)
class Factors:
    """A booster's step on the log scale, told as what it multiplies the prediction by."""

    target: str
    verb = "multiplies"

    def text(self, values: Array) -> str:
        return f"× {_factor(values[0])}"

    def detail(self, values: Array) -> str:
        return f"the predicted {self.target} by {_factor(values[0])}"

    def shading(self, values: Array) -> Shading:
        keys = {LOWER: f"Lowers {self.target}", HIGHER: f"Raises {self.target}"}
        return _two_sided(values[:, 0], keys)


def _factor(step: float) -> str:
    """A late round's factor differs from 1 only in its fourth decimal."""
    return f"{np.exp(step):,.4f}" if abs(step) < SMALL_STEP else f"{np.exp(step):,.3f}"


@dataclass(frozen=True)
class Points:
    """What a booster's round adds to each class's score. The class that gains most is named."""

    class_names: list[str]
    verb = "adds"

    def text(self, values: Array) -> str:
        points = show_number(values.max(), digits=2, signed=True)
        return f"{points} for {self.class_names[values.argmax()]}" if values.any() else "nothing"

    def detail(self, values: Array) -> str:
        if not values.any():
            return "nothing"
        points = show_number(values.max(), digits=3, signed=True)
        return f"{points} to the score for {self.class_names[values.argmax()]}"

    def shading(self, values: Array) -> Shading:
        keys = {position: f"For {name}" for position, name in enumerate(self.class_names)}
        return Shading(values.argmax(axis=1), _relative(np.abs(values.max(axis=1))), keys)


@dataclass(frozen=True)
class PointsOfOneClass:
    """With many classes, a booster's round may have a tree for each."""

    class_name: str
    verb = "adds"

    def text(self, values: Array) -> str:
        return f"{show_number(values[0], digits=2, signed=True)} for {self.class_name}"

    def detail(self, values: Array) -> str:
        points = show_number(values[0], digits=3, signed=True)
        return f"{points} to the score for {self.class_name}"

    def shading(self, values: Array) -> Shading:
        keys = {LOWER: f"Against {self.class_name}", HIGHER: f"For {self.class_name}"}
        return _two_sided(values[:, 0], keys)
