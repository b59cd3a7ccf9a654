"""How a block and its parameters are described."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple

from workbench.model.problem.tasks import CLASSES, NUMBERS
from workbench.runtime.errors import UserError

BOTH = (CLASSES, NUMBERS)
SAME: Any = object()


class Size(NamedTuple):
    rows: int
    columns: int
    classes: int  # 1 for numbers


def is_number(value: Any) -> bool:
    return (
        isinstance(value, int | float)
        and not isinstance(value, bool)
        and abs(value) < 1e300
        and not math.isnan(value)
    )


def is_same_value(first: Any, second: Any) -> bool:
    """The type counts too: a setting of 1 may be a count where 1.0 is a share."""
    return type(first) is type(second) and first == second


@dataclass(frozen=True)
class Param:
    name: str
    title: str
    help: str
    kind: str  # int, float, bool, choice, or label (one of the target's classes)
    default: Any
    low: float = 0
    high: float = 0
    choices: Mapping[Any, str] = field(default_factory=dict)
    none: str = ""  # what None means, if it is allowed
    also: Callable[[Any], bool] | None = (
        None  # accepts values beyond `choices`, which design files may use
    )
    for_numbers: Any = SAME  # the default when the target is a number
    tasks: tuple[str, ...] = BOTH
    when: tuple[str, tuple[Any, ...]] | None = (
        None  # matters only while another parameter has one of these values
    )
    search: tuple[Any, ...] = ()  # what tuning draws from: (low, high) for a number, or the choices
    advanced: bool = False
    refit: bool = True  # False if a change only recombines cached predictions
    summary: str = ""  # how a card shows it, with {} for the value
    also_text: str = ""  # what `also` accepts, for the message that refuses a value
    in_older_designs: Any = SAME  # the value that behaves as the block did without this parameter

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("int", "float")

    def before_it_existed(self, task: str) -> Any:
        if self.in_older_designs is SAME:
            return self.default_for(task)
        return self.in_older_designs

    def default_for(self, task: str) -> Any:
        return (
            self.for_numbers if task == NUMBERS and self.for_numbers is not SAME else self.default
        )

    def allowed(self) -> str:
        kinds = {"int": "a whole number", "float": "a number"}
        if self.kind in kinds:
            text = f"{kinds[self.kind]} from {self.low:,.10g} to {self.high:,.10g}"
        else:
            named = ", ".join(
                "null" if c is None else str(list(c) if isinstance(c, tuple) else c)
                for c in self.choices
            )
            text = {"bool": "true or false", "label": "one of the target's classes"}.get(
                self.kind, f"one of {named}"
            )
        return f"{text}, or null ({self.none.lower()})" if self.none else text

    def accept(self, value: Any) -> Any:
        value = tuple(value) if isinstance(value, list) else value
        if value is None and self.none:
            return None
        if self.kind in ("int", "float") and is_number(value) and self.low <= value <= self.high:
            if self.kind == "float" or value == int(value):
                return float(value) if self.kind == "float" else int(value)
        elif self.kind == "label" and isinstance(value, str | int | float):
            return str(value)
        elif (self.kind == "bool" and isinstance(value, bool)) or self._is_choice(value):
            return value
        allowed = f"{self.allowed()}, or {self.also_text}" if self.also_text else self.allowed()
        raise UserError(f"'{self.name}' must be {allowed}, not {reprlib.repr(value)}.")

    def _is_choice(self, value: Any) -> bool:
        listed = any(value == choice and type(value) is type(choice) for choice in self.choices)
        return listed or (self.also is not None and self.also(value))

    def show(self, value: Any) -> str:
        if value is None and self.none:
            return self.none
        for choice, title in self.choices.items():
            if value == choice and type(value) is type(choice):
                return title
        if isinstance(value, bool):
            return "On" if value else "Off"
        if isinstance(value, dict):
            return ", ".join(f"{key}: {weight}" for key, weight in value.items())
        return f"{value:.3g}" if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class Slot:
    """Where a block takes other blocks."""

    title: str
    many: bool
    when_empty: str = ""  # what stands in if nothing is dropped; if "", the slot must be filled


@cache
def _installed(package: str) -> bool:
    return find_spec(package) is not None


@dataclass(frozen=True)
class BlockSpec:
    id: str
    name: str
    group: str
    icon: str
    help: str
    estimator: str  # module:name below workbench.engine, without the Classifier or Regressor ending
    params: tuple[Param, ...] = ()
    # Seconds on one core for one fit, to within a few times, from its settings and its members' seconds.
    cost: Callable[[Mapping[str, Any], Size, float], float] = lambda _, size, members: members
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
        return self.name_for_numbers or self.name if task == NUMBERS else self.name

    def param(self, name: str) -> Param:
        for param in self.params:
            if param.name == name:
                return param
        known = ", ".join(param.name for param in self.params)
        raise UserError(f"The block '{self.id}' has no parameter '{name}'. It has {known}.")

    def settings(self, given: Mapping[str, Any], task: str) -> dict[str, Any]:
        """The value of every parameter that matters for this task and these other values."""
        values = {
            p.name: given.get(p.name, p.default_for(task)) for p in self.params if task in p.tasks
        }
        return {
            p.name: values[p.name]
            for p in self.params
            if p.name in values and (not p.when or values.get(p.when[0]) in p.when[1])
        }
