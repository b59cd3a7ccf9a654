"""A reading of a stack, in sentences and in the lines of a table."""

from __future__ import annotations

import math
from typing import NamedTuple

from workbench.model.insight.conditions import joined
from workbench.model.insight.inside.stack.reading import StackReading
from workbench.model.insight.inside.stack.working import StackedRow
from workbench.runtime.figures import show_number

STEP = 0.1  # of probability, for which a weight is put in words
MOST_TERMS = 4  # in a formula that is written out
LARGEST_EXPONENT = 30


class Line(NamedTuple):
    """NaN is a blank."""

    title: str
    score: float = math.nan
    leaning: float = math.nan
    weight: float = math.nan
    says: float = math.nan
    adds: float = math.nan


def _number_formula(reading: StackReading, weights: list[float], constant: float) -> str:
    terms = [
        f"{show_number(weight, 3, signed=True)} × {member.title}"
        for weight, member in zip(weights, reading.members, strict=True)
    ]
    terms.append(show_number(constant, signed=True))
    if reading.passed:
        terms.append("+the columns' part")
    first, *others = terms
    spaced = " ".join(f"{term[0]} {term[1:]}" for term in others)
    return f"{reading.target_name} = {first.removeprefix('+')} {spaced}."


def _weights_in_words(reading: StackReading, first: int) -> str:
    assert reading.formula is not None
    weights = reading.formula.weights.tolist()
    title = reading.members[first].title
    if reading.class_names:
        factor = show_number(math.exp(min(STEP * weights[first], LARGEST_EXPONENT)), 3)
        words = (
            f"Each 10 points that {title} gives “{reading.class_name}” multiply the odds by "
            f"{factor}."
        )
    elif len(weights) <= MOST_TERMS:
        words = _number_formula(reading, weights, reading.formula.constant)
    else:
        words = "The answer is the sum of each member's, times its weight."
    against = [
        member.title for member, weight in zip(reading.members, weights, strict=True) if weight < 0
    ]
    if against:
        words += f" A weight below 0 ({joined(against, 'and')}) corrects the others."
    return words


def summary(reading: StackReading) -> str:
    members = reading.members
    first = max(range(len(members)), key=lambda position: members[position].leaning)
    on_columns = sum(reading.passed.values())
    if not members[first].leaning and not on_columns:
        return "The final model gives the same answer whatever the members say."
    leaning = f"{members[first].title} ({members[first].leaning:.0%})"
    if not reading.passed:
        sentences = [f"The final model leans most on {leaning}."]
    elif members[first].leaning:
        columns = f"the table's own columns get {on_columns:.0%}"
        sentences = [f"Of the members, the final model leans most on {leaning}; {columns}."]
    else:
        sentences = ["The final model ignores the members, and uses only the table's own columns."]
    if reading.formula is not None:
        sentences.append(_weights_in_words(reading, first))
    return " ".join(sentences)


def likeness(reading: StackReading) -> str:
    """Empty unless some members say much the same."""
    if not reading.alike:
        return ""
    first, second, correlation = reading.alike[0]
    count = len(reading.members)
    who = f"{reading.members[first].title} and {reading.members[second].title}"
    if count > 2 and len(reading.alike) == math.comb(count, 2):
        who = "All the members"
        correlation = reading.alike[-1].correlation
    return (
        f"{who} say much the same (correlation {correlation:.3f}), so how the weight is split "
        "between them means little."
    )


def _rest_title(reading: StackReading) -> str:
    parts = ["the table's columns"] if reading.passed else []
    if reading.formula is not None and len(reading.class_names) > 2:
        parts.append("other classes' chances")
    return joined(parts, "and").capitalize()


def lines_of(reading: StackReading, row: StackedRow) -> list[Line]:
    """The members, then all else that the row's answer is made of, and last the stack."""
    formula = reading.formula
    lines = [
        Line(
            title=member.title,
            score=member.score,
            leaning=member.leaning,
            weight=math.nan if formula is None else formula.weights[position],
            says=row.says[position],
            adds=row.adds[position],
        )
        for position, member in enumerate(reading.members)
    ]
    if title := _rest_title(reading):
        leaning = sum(reading.passed.values()) if reading.passed else math.nan
        lines.append(Line(title, leaning=leaning, adds=row.rest))
    lines.append(Line("Average answer" if formula is None else "Constant", adds=row.start))
    title = f"Together: {reading.subject.title}"
    lines.append(Line(title, score=reading.score, says=row.value, adds=row.total))
    return lines


def row_in_words(row: StackedRow) -> str:
    words = row.answer.words
    if not row.is_chosen:
        words += " The members differ widely on it."
    if row.skips_selection:
        words = f"The selected row was left out of training. {words}"
    return words
