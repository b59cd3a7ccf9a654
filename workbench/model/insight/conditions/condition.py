"""A condition on one feature, and its wording: "Contract is Month-to-month"."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from workbench.data.table import Column
from workbench.features.learning import learn_source
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import Encoder, Feature
from workbench.runtime.encoders.number import NumberEncoder
from workbench.runtime.nodes.trees import TreesNode
from workbench.runtime.reading.dates import SECONDS_PER_DAY, date_text
from workbench.runtime.trees import BY_CATEGORY, CATEGORY_CODES, GAP_RIGHT

BLANK = "blank"
MOST_NAMES = 3  # in a shortened set of categories
DOUBLE_DIGITS = 17
SMALLEST_GROUPED = 10_000  # so that a year has no comma
DATE_STEPS = (SECONDS_PER_DAY, 3600, 60, 1)  # in seconds
ALL_CODES = frozenset(range(CATEGORY_CODES))


@dataclass(frozen=True, kw_only=True)
class Condition:
    """The values of one feature that pass: a range, or some category codes; and perhaps gaps."""

    feature: int  # a column of the dataset's matrix
    above: float = -math.inf
    up_to: float = math.inf
    codes: frozenset[int] | None = None
    gaps: bool = False

    def passes(self, values: Array) -> Array:
        """`values` are those of its feature."""
        passing = (values > self.above) & (values <= self.up_to)
        if self.codes is not None:
            passing &= np.isin(values, list(self.codes))
        if self.gaps:
            passing |= np.isnan(values)
        return passing

    def narrowed(self, other: Condition) -> Condition:
        """What passes both. They are on the same feature."""
        code_sets = [codes for codes in (self.codes, other.codes) if codes is not None]
        return Condition(
            feature=self.feature,
            above=max(self.above, other.above),
            up_to=min(self.up_to, other.up_to),
            codes=frozenset.intersection(*code_sets) if code_sets else None,
            gaps=self.gaps and other.gaps,
        )


def sides_of_split(trees: TreesNode, split: int) -> tuple[Condition, Condition]:
    """What goes left, and what goes right."""
    feature = int(trees.column[split])
    threshold = float(trees.threshold[split])
    gap_right = bool(trees.flags[split] & GAP_RIGHT)
    if trees.flags[split] & BY_CATEGORY:
        goes_right = np.unpackbits(trees.masks[int(threshold)], bitorder="little")
        right_codes = frozenset(np.flatnonzero(goes_right).tolist())
        left = Condition(feature=feature, codes=ALL_CODES - right_codes, gaps=not gap_right)
        right = Condition(feature=feature, codes=right_codes, gaps=gap_right)
    else:
        left = Condition(feature=feature, up_to=threshold, gaps=not gap_right)
        right = Condition(feature=feature, above=threshold, gaps=gap_right)
    return left, right


def merged(conditions: Sequence[Condition]) -> list[Condition]:
    """One for each feature, in the order in which they first come."""
    by_feature: dict[int, Condition] = {}
    for condition in conditions:
        earlier = by_feature.get(condition.feature, condition)
        by_feature[condition.feature] = earlier.narrowed(condition)
    return list(by_feature.values())


class Phrase(NamedTuple):
    subject: str  # "Contract"
    says: str  # "is A, B or 12 others"
    says_in_full: str  # with every category

    @property
    def text(self) -> str:
        return f"{self.subject} {self.says}"

    @property
    def full_text(self) -> str:
        return f"{self.subject} {self.says_in_full}"


class _Seen(NamedTuple):
    """What the dataset holds of one feature."""

    values: Array  # distinct, rising
    has_gaps: bool
    are_whole: bool


class Wording:
    """Words conditions so that each row of a matrix passes the words as it does the condition.

    A feature's values are sorted when it is first worded, so keep one of these for many conditions.
    """

    def __init__(self, X: Array, features: Sequence[Feature], encoders: Sequence[Encoder]) -> None:
        self._X = X
        self._features = features
        self._encoders = {encoder.name: encoder for encoder in encoders}
        self._seen: dict[int, _Seen] = {}

    def prepare(self, features: Iterable[int]) -> None:
        """Sort their values, so that wording them later takes no time."""
        for feature in features:
            self._seen_of(feature)

    def phrase(self, condition: Condition) -> Phrase:
        feature = self._features[condition.feature]
        encoder = self._encoders.get(feature.column)  # none for a member's answer in a stack
        seen = self._seen_of(condition.feature)
        if feature.levels is not None:
            return _category_phrase(feature, condition, seen)

        blanks = [BLANK] if condition.gaps and seen.has_gaps else []
        start, stop = np.searchsorted(seen.values, [condition.above, condition.up_to], side="right")
        inside = seen.values[start:stop]
        if len(inside) == 0 and (blanks or condition.above == math.inf):
            says = f"is {BLANK}"
        elif len(inside) == len(seen.values) and seen.has_gaps and not blanks:
            says = f"is not {BLANK}"
        elif encoder and len(inside) and (names := encoder.name_values(feature, inside)):
            return Phrase(feature.name, _one_of(names, blanks), _any_of([*names, *blanks]))
        else:
            says = _Measure(feature, encoder, seen).range_words(condition, inside)
            if blanks:
                says += f", or {BLANK}"
        return Phrase(feature.name, says, says)

    def _seen_of(self, feature: int) -> _Seen:
        if feature not in self._seen:
            distinct = np.unique(self._X[:, feature])
            values = distinct[~np.isnan(distinct)]
            self._seen[feature] = _Seen(
                values=values,
                has_gaps=len(values) < len(distinct),
                are_whole=bool((values == np.floor(values)).all()),
            )
        return self._seen[feature]


class ConditionWording(Wording):
    """Of the features of a problem's dataset."""

    def __init__(
        self, problem: Problem, *, features: Sequence[Feature] = (), X: Array | None = None
    ) -> None:
        """`features` and `X` are for a model that reads something other than the dataset."""
        matrix = problem.data.X if X is None else X
        super().__init__(matrix, features or problem.data.features, problem.inputs)


class ColumnWording(Wording):
    """Of some rows of a table's column, which is feature 0. It need not be an input."""

    def __init__(self, column: Column, rows: Array) -> None:
        selected = replace(column, values=column.values[rows])
        levels = column.levels if column.is_coded else None
        is_date = column.type == "date"
        feature = Feature(column.name, levels=levels, is_date=is_date, column=column.name)
        super().__init__(selected.floats()[:, None], [feature], [learn_source(selected)])


def joined(texts: Sequence[str], last_word: str) -> str:
    """Such as "a, b and c"."""
    if len(texts) < 2:
        return "".join(texts)
    return f"{', '.join(texts[:-1])} {last_word} {texts[-1]}"


def _any_of(names: Sequence[str]) -> str:
    return f"is {joined(names, 'or') or 'of no known category'}"


def _one_of(names: Sequence[str], blanks: Sequence[str]) -> str:
    """Shortened, though never by the blanks."""
    if len(names) <= MOST_NAMES:
        return _any_of([*names, *blanks])
    shown = names[: MOST_NAMES - 1]
    return _any_of([*shown, *blanks, f"{len(names) - len(shown):,} others"])


def _category_phrase(feature: Feature, condition: Condition, seen: _Seen) -> Phrase:
    levels = feature.levels or ()
    passes = condition.passes(np.arange(float(len(levels))))
    names = [level for level, passing in zip(levels, passes, strict=True) if passing]
    others = [level for level, passing in zip(levels, passes, strict=True) if not passing]
    blanks = [BLANK] if condition.gaps and (seen.has_gaps or not names) else []
    if seen.has_gaps and not blanks:
        others.append(BLANK)

    in_full = _any_of([*names, *blanks])
    if len(others) == 1 and len(names) + len(blanks) > 1:
        says = min(in_full, f"is not {others[0]}", key=len)
    elif len(others) == 2 and len(names) > MOST_NAMES:
        says = f"is neither {others[0]} nor {others[1]}"
    else:
        says = _one_of(names, blanks)
    return Phrase(feature.name, says, in_full)


class _Measure(NamedTuple):
    """A feature that holds numbers or dates."""

    feature: Feature
    encoder: Encoder | None
    seen: _Seen

    def range_words(self, condition: Condition, inside: Array) -> str:
        """`inside` holds the values seen that pass."""
        if len(inside) == 1 and self.seen.are_whole:
            return f"is {self._show(inside[0])}"
        low = self._show_threshold(condition.above)
        high = self._show_threshold(condition.up_to)
        is_date = self.feature.is_date
        if low:
            beyond = f"is {'after' if is_date else 'over'} {low}"
            return f"{beyond} and up to {high}" if high else beyond
        if high:
            return f"is {high} or {'earlier' if is_date else 'less'}"
        return "is anything"

    def _show_threshold(self, threshold: float) -> str:
        """The roundest value that parts the rows as the threshold does. Empty for no limit."""
        if not math.isfinite(threshold):
            return ""
        values = self.seen.values
        position = np.searchsorted(values, threshold, side="right")
        below = values[position - 1] if position else threshold
        beyond = values[position] if position < len(values) else math.inf
        for candidate in self._round_values(threshold, size=max(abs(below), abs(threshold))):
            if below <= candidate < beyond:
                return self._show(candidate)
        return self._show(below)

    def _round_values(self, threshold: float, size: float) -> Iterator[float]:
        """The two neighbours of the threshold on ever finer scales, the nearer first."""
        if self.feature.is_date:
            unit = SECONDS_PER_DAY
            steps = [Decimal(seconds) for seconds in DATE_STEPS]
        else:
            unit = 1
            first = Decimal(size).adjusted()  # the power of ten of its first digit
            if self.seen.are_whole:
                first = max(first, 0)
            steps = [Decimal(10) ** power for power in range(first, first - DOUBLE_DIGITS, -1)]
        exact = Decimal(threshold) * unit
        for step in steps:
            lower = math.floor(exact / step) * step
            for neighbour in sorted([lower, lower + step], key=lambda near: abs(near - exact)):
                yield float(neighbour) / unit

    def _show(self, value: float) -> str:
        if self.feature.is_date:
            text = date_text(value)
            # A bare date would claim the whole of that day.
            return text if self.seen.are_whole or " " in text else f"{text} 00:00:00"
        grouping = "," if abs(value) >= SMALLEST_GROUPED else ""
        text = f"{Decimal(repr(float(value))).normalize():z{grouping}f}".replace("-", "−")
        if isinstance(self.encoder, NumberEncoder):
            if self.encoder.is_percent:
                return f"{text}%"
            if self.encoder.clock:
                return f"{text} h"
            if self.encoder.unit:
                return f"{text} {self.encoder.unit}"
        return text
