"""Learning a rate or a logarithm in place of the target: what that needs, and how it is said."""

from __future__ import annotations

import numpy as np

from workbench.data.table import Column
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError, counted, listed_rows
from workbench.runtime.reading.cells import number_text

SHIFT_QUANTILE = 0.1  # of the targets above zero


def require_numbers(target: Column, *, has_classes: bool, exposure: bool, log: bool) -> None:
    if exposure and log:
        raise UserError(
            "A log target cannot be combined with an exposure. Keep the exposure, and for a skewed "
            "amount use gradient boosting with the Poisson, gamma or Tweedie loss."
        )
    if has_classes and (exposure or log):
        option = _option(log=log)
        raise UserError(
            f"The {option} is for counts and amounts, but '{target.name}' is predicted as classes. "
            f"Predict a number, or do without the {option}."
        )


def require_not_negative(target: Column, rows: Array, y: Array, *, log: bool) -> None:
    negative = rows[y < 0]
    if len(negative):
        option = _option(log=log)
        raise UserError(
            f"The {option} is for counts and amounts, but '{target.name}' is negative in "
            f"{counted(len(negative), 'row')} ({listed_rows(negative)}). "
            f"Correct those rows or filter them out, or do without the {option}."
        )


def _option(*, log: bool) -> str:
    return "log target" if log else "exposure"


def choose_log_shift(y: Array) -> float:
    """What is added before the logarithm: nothing, unless there are zeros.

    Adding 1 would mean one thing in euros and another in cents. A small value of the target's own,
    to one digit, means the same in both, and for most counts is 1.
    """
    if y.min() > 0:
        return 0.0
    small = np.quantile(y[y > 0], SHIFT_QUANTILE, method="lower")
    return float(f"{small:.0e}")


def learned_name(target: str, *, exposure: str | None, log_shift: float | None) -> str:
    if exposure:
        return f"{target} per {exposure}"
    if log_shift is None:
        return target
    return f"ln({target} + {number_text(log_shift)})" if log_shift else f"ln({target})"


def scale_notices(
    target: str, y: Array, *, exposure: str | None, log_shift: float | None
) -> list[str]:
    name = learned_name(target, exposure=exposure, log_shift=log_shift)
    if exposure:
        return [
            f"The blocks learn the rate, {name}. Predictions and scores are of '{target}' itself: "
            f"the rate × each row's '{exposure}'."
        ]
    if log_shift is None:
        return []
    notice = f"The blocks learn {name}. Predictions and scores are of '{target}' itself."
    if log_shift:
        notice += (
            f" Zero has no logarithm, and {counted(int((y == 0).sum()), 'row is', 'rows are')} "
            f"zero, so {number_text(log_shift)} (a small '{target}') is added first and taken off "
            "afterwards."
        )
    return [notice]
