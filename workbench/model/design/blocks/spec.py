"""How a block and its parameters are described."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from typing import Any, Literal, NamedTuple

from workbench.model.problem.tasks import CLASSES, NUMBERS
from workbench.runtime.errors import UserError
from workbench.runtime.figures import show_number

BOTH = (CLASSES, NUMBERS)
AS_DEFAULT = object()  # None cannot stand for that, since it is a value of many parameters
LARGEST_NUMBER = 1e300
Settings = Mapping[str, Any]


class Size(NamedTuple):
    rows: int
    columns: int
    classes: int  # 1 for numbers


def is_number(value: object) -> bool:
    """A finite one, and no bool."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return False
    return abs(value) < LARGEST_NUMBER and not math.isnan(value)


def is_same_value(first: object, second: object) -> bool:
    """The type counts too: a setting of 1 may be a count where 1.0 is a share."""
    return type(first) is type(second) and first == second


class Condition(NamedTuple):
    """Holds while another parameter has one of these values."""

    param: str
    values: tuple[Any, ...]


@dataclass(frozen=True, kw_only=True)
class Param:
    name: str  # as in design JSON and the estimator's constructor
    title: str
    help: str
    kind: Literal["int", "float", "bool", "choice", "label"]  # a label names one of the classes
    default: Any
    for_numbers: Any = AS_DEFAULT  # the default when the target is a number
    in_older_designs: Any = AS_DEFAULT  # the value that acts as the block did before it had this
    # An earlier default that today's acts just as, on every setup that existed then.
    former_default: Any = AS_DEFAULT

    # What it accepts.
    low: float = 0
    high: float = 0
    choices: Mapping[Any, str] = field(default_factory=dict)  # each value's title
    none: str = ""  # what None means, if it is allowed
    also: Callable[[Any], bool] | None = None  # values beyond `choices`, for design files
    also_text: str = ""  # what `also` accepts, for the message that refuses a value

    # When it matters.
    tasks: tuple[str, ...] = BOTH
    when: Condition | None = None
    only_if_set: bool = False  # for design files: while it is None, it is no setting at all

    # How it is tuned and shown.
    search: tuple[Any, ...] = ()  # what tuning draws from: (low, high) for a number, or choices
    advanced: bool = False
    refit: bool = True  # False if a change only recombines cached predictions
    summary: str = ""  # how a card shows it, with {} for the value

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("int", "float")

    def default_for(self, task: str) -> Any:
        if task == NUMBERS and self.for_numbers is not AS_DEFAULT:
            return self.for_numbers
        return self.default

    def before_it_existed(self, task: str) -> Any:
        if self.in_older_designs is AS_DEFAULT:
            return self.default_for(task)
        return self.in_older_designs

    def matters_beside(self, others: Settings) -> bool:
        if self.only_if_set and others.get(self.name) is None:
            return False
        return self.when is None or others.get(self.when.param) in self.when.values

    def allowed(self) -> str:
        """What it accepts, in the words of design JSON."""
        if self.none:
            return f"{self._values_in_words()}, or null ({self.none.lower()})"
        return self._values_in_words()

    def _values_in_words(self) -> str:
        if self.only_if_set:
            return self.also_text
        if self.is_numeric:
            number = "a whole number" if self.kind == "int" else "a number"
            return f"{number} from {self.low:,.10g} to {self.high:,.10g}"
        if self.kind == "bool":
            return "true or false"
        if self.kind == "label":
            return "one of the target's classes"
        return "one of " + ", ".join(map(_choice_in_words, self.choices))

    def accept(self, value: Any) -> Any:
        """The value in the type that the estimator takes. Raises if it is not allowed."""
        if isinstance(value, list):
            value = tuple(value)
        if value is None and self.none:
            return None
        if not self._allows(value):
            allowed = self.allowed()
            if self.also_text and not self.only_if_set:
                allowed += f", or {self.also_text}"
            raise UserError(f"'{self.name}' must be {allowed}, not {reprlib.repr(value)}.")
        if self.is_numeric:
            return int(value) if self.kind == "int" else float(value)
        return str(value) if self.kind == "label" else value

    def _allows(self, value: Any) -> bool:
        if self.is_numeric:
            is_in_range = is_number(value) and self.low <= value <= self.high
            return is_in_range and (self.kind == "float" or value == int(value))
        if self.kind == "label":
            return isinstance(value, str | int | float)
        if self.kind == "bool":
            return isinstance(value, bool)
        is_listed = any(is_same_value(value, choice) for choice in self.choices)
        return is_listed or (self.also is not None and self.also(value))

    def show(self, value: Any) -> str:
        if value is None and self.none:
            return self.none
        for choice, title in self.choices.items():
            if is_same_value(value, choice):
                return title
        if isinstance(value, bool):
            return "On" if value else "Off"
        if isinstance(value, dict):
            return ", ".join(f"{label}: {weight}" for label, weight in value.items())
        return show_number(value, digits=3) if isinstance(value, float) else str(value)


def _choice_in_words(choice: object) -> str:
    if choice is None:
        return "null"
    return str(list(choice) if isinstance(choice, tuple) else choice)


@dataclass(frozen=True, kw_only=True)
class Slot:
    """Where a block takes other blocks."""

    title: str
    many: bool
    when_empty: str = ""  # what stands in if nothing is dropped; if "", the slot must be filled


@cache
def _installed(package: str) -> bool:
    return find_spec(package) is not None


def _only_the_members_cost(_settings: Settings, _size: Size, member_seconds: float) -> float:
    return member_seconds


@dataclass(frozen=True)
class BlockSpec:
    id: str  # as in design JSON and projects, so it never changes
    name: str
    group: str  # in the palette
    icon: str
    help: str
    estimator: str  # "module:Name" below workbench.engine, without "Classifier" or "Regressor"
    params: tuple[Param, ...] = ()
    # Seconds on one core for one fit, to within a few times, given its members' seconds.
    cost: Callable[[Settings, Size, float], float] = _only_the_members_cost
    members: Slot | None = None
    final: Slot | None = None
    tasks: tuple[str, ...] = BOTH
    name_for_numbers: str = ""
    has_scores: bool = False  # whether it has raw decision scores besides probabilities
    needs: str = ""  # a package from the `boosters` extra

    @property
    def available(self) -> bool:
        return not self.needs or _installed(self.needs)

    @property
    def how_to_get(self) -> str:
        return (
            f'{self.name} is not installed. Run "python3 packaging/launch.py --with boosters", '
            f'or "pip install {self.needs}".'
        )

    def name_for(self, task: str) -> str:
        if task == NUMBERS and self.name_for_numbers:
            return self.name_for_numbers
        return self.name

    def param(self, name: str) -> Param:
        for param in self.params:
            if param.name == name:
                return param
        known = ", ".join(param.name for param in self.params)
        raise UserError(f"The block '{self.id}' has no parameter '{name}'. It has {known}.")

    def settings(self, given: Settings, task: str) -> dict[str, Any]:
        """The value of every parameter that matters for this task and these other values."""
        params = [param for param in self.params if task in param.tasks]
        values = {param.name: given.get(param.name, param.default_for(task)) for param in params}
        return {param.name: values[param.name] for param in params if param.matters_beside(values)}
