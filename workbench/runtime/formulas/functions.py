"""The functions of the formula language: what each takes and gives, and its line of help."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from ..answer import Array
from ..encoders.date import date_part
from .calculations import (
    all_hold,
    any_holds,
    date_from_parts,
    days_between,
    left_letters,
    numbers_in_texts,
    right_letters,
    round_half_away,
    text_after,
    text_before,
    text_contains,
    weekday_numbers,
)
from .terms import Term
from .values import TYPE_WORDS, Values, as_type, map_cells, settled_values

MOST_ARGUMENTS = 255


class Parameter(NamedTuple):
    name: str
    type: str  # a key of TYPE_WORDS, or "any"
    default: Any = None  # None if it must be given


@dataclass(frozen=True)
class FormulaFunction:
    name: str
    help: str
    parameters: tuple[Parameter, ...]
    gives: str  # a type, or "any"
    # From the arguments' cells to the result's. If it `gives` any type, from Values to Values.
    compute: Callable[..., Any]
    repeats: bool = False  # whether the last parameter may be given many times

    @property
    def signature(self) -> str:
        """Such as "ROUND(number, digits = 0)"."""
        words = [_parameter_words(parameter) for parameter in self.parameters]
        if self.repeats:
            words.append("…")
        return f"{self.name}({', '.join(words)})"

    def takes(self, count: int) -> bool:
        fewest = sum(parameter.default is None for parameter in self.parameters)
        most = MOST_ARGUMENTS if self.repeats else len(self.parameters)
        return fewest <= count <= most

    def call(self, arguments: Sequence[Values], term: Term) -> Values:
        if self.gives == "any":
            return self.compute(*arguments)._replace(term=term)
        cells = []
        for position, argument in enumerate(arguments):
            parameter = self.parameters[min(position, len(self.parameters) - 1)]
            cells.append(as_type(argument, parameter.type, self.name))
        for parameter in self.parameters[len(arguments) :]:
            cells.append(np.full(len(cells[0]), parameter.default))
        return settled_values(self.gives, self.compute(*cells), term)


def _parameter_words(parameter: Parameter) -> str:
    if parameter.default is None:
        return parameter.name
    if isinstance(parameter.default, str):
        return f'{parameter.name} = "{parameter.default}"'
    return f"{parameter.name} = {parameter.default:g}"


def _choose_branch(test: Values, then: Values, otherwise: Values) -> Values:
    """Only the branch that a row takes can give it a gap."""
    holds = as_type(test, "truth", "IF")
    types = {branch.type for branch in (then, otherwise) if not branch.is_empty_quotes} or {"text"}
    if types == {"number", "truth"}:
        types = {"number"}
    if len(types) > 1:
        raise otherwise.term.error(
            f"IF gives {TYPE_WORDS[then.type]} in one case and {TYPE_WORDS[otherwise.type]} in "
            'the other, but a column holds one type. Make both the same, or write "" for a gap.'
        )
    shared = types.pop()
    first, second = (
        np.nan if branch.is_empty_quotes and shared != "text" else branch.cells
        for branch in (then, otherwise)
    )
    cells = np.where(holds == 1, first, second)
    cells[np.isnan(holds)] = None if shared == "text" else np.nan
    return Values(shared, cells, test.term)


def _blank_test(values: Values) -> Values:
    return Values("truth", values.blanks.astype(float), values.term)


def _extreme(pick: Callable[[Array, Array], Array], name: str, *arguments: Values) -> Values:
    shared = "date" if any(argument.type == "date" for argument in arguments) else "number"
    cells = reduce(pick, (as_type(argument, shared, name) for argument in arguments))
    return Values(shared, cells, arguments[0].term)


_A_TEST = Parameter("test", "truth")
_A_NUMBER = Parameter("number", "number")
_A_DATE = Parameter("date", "date")
_A_TEXT = Parameter("text", "text")
_A_VALUE = Parameter("value", "any")
_A_COUNT = Parameter("count", "number", default=1.0)
_CUTTING = (_A_TEXT, Parameter("separator", "text"), Parameter("instance", "number", default=1.0))

_ALL_FUNCTIONS = (
    FormulaFunction(
        name="IF",
        help="One value where the test holds, and another where it does not.",
        parameters=(_A_TEST, Parameter("then", "any"), Parameter("otherwise", "any")),
        gives="any",
        compute=_choose_branch,
    ),
    FormulaFunction(
        name="AND",
        help="Whether all the tests hold.",
        parameters=(_A_TEST,),
        gives="truth",
        compute=all_hold,
        repeats=True,
    ),
    FormulaFunction(
        name="OR",
        help="Whether any of the tests holds.",
        parameters=(_A_TEST,),
        gives="truth",
        compute=any_holds,
        repeats=True,
    ),
    FormulaFunction(
        name="NOT",
        help="Whether the test fails.",
        parameters=(_A_TEST,),
        gives="truth",
        compute=lambda truths: 1 - truths,
    ),
    FormulaFunction(
        name="ISBLANK",
        help="Whether the value is a gap.",
        parameters=(_A_VALUE,),
        gives="any",
        compute=_blank_test,
    ),
    FormulaFunction(
        name="ABS",
        help="The number without its sign.",
        parameters=(_A_NUMBER,),
        gives="number",
        compute=np.abs,
    ),
    FormulaFunction(
        name="LN",
        help="The natural logarithm. A gap for zero or less.",
        parameters=(_A_NUMBER,),
        gives="number",
        compute=np.log,
    ),
    FormulaFunction(
        name="SQRT",
        help="The square root. A gap below zero.",
        parameters=(_A_NUMBER,),
        gives="number",
        compute=np.sqrt,
    ),
    FormulaFunction(
        name="ROUND",
        help="Rounds to so many decimals, halves away from zero. -2 rounds to hundreds.",
        parameters=(_A_NUMBER, Parameter("digits", "number", default=0.0)),
        gives="number",
        compute=round_half_away,
    ),
    FormulaFunction(
        name="MIN",
        help="The smallest number or earliest date in the row.",
        parameters=(_A_VALUE, _A_VALUE),
        gives="any",
        compute=partial(_extreme, np.minimum, "MIN"),
        repeats=True,
    ),
    FormulaFunction(
        name="MAX",
        help="The largest number or latest date in the row.",
        parameters=(_A_VALUE, _A_VALUE),
        gives="any",
        compute=partial(_extreme, np.maximum, "MAX"),
        repeats=True,
    ),
    FormulaFunction(
        name="YEAR",
        help="The year of a date.",
        parameters=(_A_DATE,),
        gives="number",
        compute=partial(date_part, part="year"),
    ),
    FormulaFunction(
        name="MONTH",
        help="The month of a date, from 1 to 12.",
        parameters=(_A_DATE,),
        gives="number",
        compute=partial(date_part, part="month"),
    ),
    FormulaFunction(
        name="WEEKDAY",
        help="Sunday is 1 and Saturday 7. With numbering 2 Monday is 1, and with 3 it is 0.",
        parameters=(_A_DATE, Parameter("numbering", "number", default=1.0)),
        gives="number",
        compute=weekday_numbers,
    ),
    FormulaFunction(
        name="DAYS",
        help="The whole days from the start to the end.",
        parameters=(Parameter("end", "date"), Parameter("start", "date")),
        gives="number",
        compute=days_between,
    ),
    FormulaFunction(
        name="DATE",
        help="The date of that year, month and day.",
        parameters=tuple(Parameter(name, "number") for name in ("year", "month", "day")),
        gives="date",
        compute=date_from_parts,
    ),
    FormulaFunction(
        name="LEN",
        help="The number of characters.",
        parameters=(_A_TEXT,),
        gives="number",
        compute=partial(map_cells, len, dtype=float),
    ),
    FormulaFunction(
        name="LOWER",
        help="The text in small letters.",
        parameters=(_A_TEXT,),
        gives="text",
        compute=partial(map_cells, str.lower),
    ),
    FormulaFunction(
        name="TRIM",
        help="The text with single spaces between its words, and none around them.",
        parameters=(_A_TEXT,),
        gives="text",
        compute=partial(map_cells, lambda text: " ".join(text.split())),
    ),
    FormulaFunction(
        name="LEFT",
        help="The first characters.",
        parameters=(_A_TEXT, _A_COUNT),
        gives="text",
        compute=partial(map_cells, left_letters),
    ),
    FormulaFunction(
        name="RIGHT",
        help="The last characters.",
        parameters=(_A_TEXT, _A_COUNT),
        gives="text",
        compute=partial(map_cells, right_letters),
    ),
    FormulaFunction(
        name="TEXTBEFORE",
        help="The text before the separator, or a gap if there is none. Instance -1 is the last.",
        parameters=_CUTTING,
        gives="text",
        compute=partial(map_cells, text_before),
    ),
    FormulaFunction(
        name="TEXTAFTER",
        help="The text after the separator, or a gap if there is none. Instance -1 is the last.",
        parameters=_CUTTING,
        gives="text",
        compute=partial(map_cells, text_after),
    ),
    FormulaFunction(
        name="CONTAINS",
        help="Whether the part is in the text, in any letter case.",
        parameters=(_A_TEXT, Parameter("part", "text")),
        gives="truth",
        compute=partial(map_cells, text_contains, dtype=float),
    ),
    FormulaFunction(
        name="VALUE",
        help="The number that the text spells, or a gap.",
        parameters=(_A_TEXT, Parameter("decimal", "text", default=".")),
        gives="number",
        compute=numbers_in_texts,
    ),
)
FUNCTIONS = {function.name: function for function in _ALL_FUNCTIONS}
