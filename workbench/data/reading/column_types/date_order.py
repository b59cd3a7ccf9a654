"""Whether the day or the month comes first in a column of dates such as 01/02/2024."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from workbench.data.reading.cell_kinds import could_be_date
from workbench.runtime.reading.dates import OrderEvidence, order_evidence, read_dates

FEWEST_FOR_SPACING = 6
LONGEST_DATE = 23  # characters
CLEARLY_SHORTER = 3  # times, for the spacing of the dates to overrule a cell


def shared_order(columns: Iterable[Sequence[str]]) -> bool | None:
    """The order that the columns prove, if they agree. One column's settles another's."""
    proven = set()
    for texts in columns:
        dates = [text for text in texts if len(text) <= LONGEST_DATE and could_be_date(text)]
        order = order_evidence(dates).proven
        if order is not None:
            proven.add(order)
    return proven.pop() if len(proven) == 1 else None


def _widest_pause(texts: Sequence[str], day_first: bool) -> float:
    """The longest stretch without a date, as a share of the time that the dates cover."""
    days = read_dates(texts, day_first)
    days = np.unique(days[~np.isnan(days)])
    if len(days) < FEWEST_FOR_SPACING:
        return 1.0
    return float(np.diff(days).max() / np.ptp(days))


def likely_day_first(evidence: OrderEvidence, file_order: bool | None, decimal: str) -> bool:
    for order in (evidence.proven, file_order):
        if order is not None:
            return order
    example = evidence.ambiguous[0] if evidence.ambiguous else ""
    if evidence.day_first is None:
        return "/" not in example or decimal == ","
    # Only a cell or so speaks, and it may be a slip.
    if "." in example.partition(" ")[0]:
        return True  # nobody writes the month first with dots
    # Read the wrong way, the firsts of the months bunch in January.
    followed = _widest_pause(evidence.ambiguous, evidence.day_first)
    overruled = _widest_pause(evidence.ambiguous, not evidence.day_first)
    if CLEARLY_SHORTER * overruled < followed:
        return not evidence.day_first
    return evidence.day_first
