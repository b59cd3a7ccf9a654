"""What a metric states about itself. `metrics.py` lists them all."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from workbench.evaluation import metric_formulas as formulas
from workbench.evaluation.figures import show_amount, show_percentage, show_score
from workbench.evaluation.tally import Tally


class Task(Enum):
    MANY_CLASSES = auto()
    TWO_CLASSES = auto()
    NUMBERS = auto()

    @classmethod
    def of(cls, n_classes: int) -> Task:
        if not n_classes:
            return cls.NUMBERS
        return cls.TWO_CLASSES if n_classes == 2 else cls.MANY_CLASSES


class Domain(Enum):
    """The targets for which a metric means something. Each value says what rules it out."""

    ANY = ""
    NOT_NEGATIVE = "values below zero"
    ABOVE_ZERO = "values of zero or less"

    def holds(self, lowest: float) -> bool:
        if self is Domain.ABOVE_ZERO:
            return lowest > 0
        return self is Domain.ANY or lowest >= 0


@dataclass(frozen=True, eq=False, kw_only=True)
class Metric:
    title: str
    abbreviation: str = ""  # for a title that is too long to head a column
    help: str
    compute: Callable[[Tally], float]  # NaN where these rows cannot tell
    tasks: Mapping[Task, int]  # those that it suits, each with its place among the columns
    higher_is_better: bool = True
    perfect: float | None = None  # the value that none can beat
    widest_difference: float = np.inf  # between any two of its values
    domain: Domain = Domain.ANY
    in_target_units: bool = False  # or a power of them: it may be of any size
    is_percentage: bool = False
    is_extra: bool = False  # it gets a column only when it leads, or is asked for
    quantile: float | None = None  # the one that it rewards
    skips_unanswered: bool = False  # two models' values may then rest on different rows
    shown_only_below: float | None = None  # for a figure that is a warning more than a score
    keeps_capitals: bool = False  # in the middle of a sentence

    @property
    def short_title(self) -> str:
        return self.abbreviation or self.title

    @property
    def explained(self) -> str:
        return f"{self.title}: {self.help}"

    @property
    def title_in_sentence(self) -> str:
        return self.title if self.keeps_capitals else self.title.lower()

    @property
    def bounds(self) -> tuple[float, float]:
        """Its lowest and highest possible values."""
        if self.perfect is None:
            return -np.inf, np.inf
        if self.higher_is_better:
            return self.perfect - self.widest_difference, self.perfect
        return self.perfect, self.perfect + self.widest_difference

    def show(self, value: float, signed: bool = False) -> str:
        if is_undefined(value):
            return "undefined"
        if self.is_percentage:
            return show_percentage(value, signed)
        return show_amount(value, signed) if self.in_target_units else show_score(value, signed)


def is_undefined(value: float) -> bool:
    """For a model's predictions. NaN is different: there, the rows could not tell."""
    return bool(value == formulas.UNDEFINED)
