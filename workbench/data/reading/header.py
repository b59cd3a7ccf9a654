"""Which of a file's first rows is the header, if any.

The best evidence is a *measure*: a column that holds numbers or dates further down. A word at the
top of one gives a header away. `guess_header` tries its rules from the surest to the weakest.
"""

from __future__ import annotations

import re
import statistics
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from workbench.data.reading.cell_kinds import CellKind, kind_of
from workbench.data.reading.csv_rows import CsvRow
from workbench.runtime.reading.raw_table import is_far_longer

HEADER_WITHIN = 100  # rows
MOST_CANDIDATES = 8
TYPICAL_ROWS = 60
MOST_JUDGED_COLUMNS = 300
MEASURE_SHARE = 0.8  # of a column's filled cells, which must be of one kind
WHOLE_NUMBER = re.compile(r"[0-9]{1,19}")
YEARS = range(1800, 2201)
YEAR_DIGITS = 4
ROWS_PER_CHANCE_SERIES = 20  # one data row in so many may be a series by chance

Measures = dict[int, CellKind]  # by column


class HeaderChoice(NamedTuple):
    """Positions count the rows of the file's head, which has no empty ones."""

    header: CsvRow | None
    first_data_row: int
    notice: str = ""


def guess_header(head: list[CsvRow]) -> HeaderChoice:
    typical = head[len(head) // 2 :][-TYPICAL_ROWS:]  # far enough down to be data
    width = statistics.mode(len(row.cells) for row in typical)
    measures = _find_measures(typical, width)
    candidates = _rows_as_wide_as_the_table(head, typical, width)
    candidates = _without_overlong_rows(head, candidates, width, measures)[:MOST_CANDIDATES]

    for rule in (_names_after_an_empty_line, _fullest_row_of_names):
        position = rule(head, candidates, measures)
        if position is not None:
            return _header_at(head, position)

    first = candidates[0]
    row = head[first]
    taken = f"Line {row.line + 1} is taken as the header"
    if _has_numbers_as_names(row, typical) or _has_default_names_of_pandas(row):
        return _header_at(head, first, notice=f"{taken}, although it has numbers as names.")
    if _looks_like_data(row, below=head[first + 1 :], measures=measures):
        return _no_header(head, first, width)
    if measures and not _names_the_measures(row, measures):
        return _header_at(head, first, notice=f"{taken}. If it is data, set the header row to 0.")
    return _header_at(head, first)


def _header_at(head: list[CsvRow], position: int, notice: str = "") -> HeaderChoice:
    return HeaderChoice(header=head[position], first_data_row=position + 1, notice=notice)


def _no_header(head: list[CsvRow], first: int, width: int) -> HeaderChoice:
    # Rows just above that have every separator are data with many gaps, not titles.
    while first > 0 and len(head[first - 1].cells) == width and head[first - 1].filled > 1:
        first -= 1
    notice = "The first row looks like data, so the columns are named column_1, column_2 and so on."
    return HeaderChoice(header=None, first_data_row=first, notice=notice)


def _find_measures(rows: Sequence[CsvRow], width: int) -> Measures:
    measures: Measures = {}
    for column in range(min(width, MOST_JUDGED_COLUMNS)):
        kinds = [kind_of(row.cell(column)) for row in rows]
        filled = [kind for kind in kinds if kind is not CellKind.GAP]
        if not filled:
            continue
        usual = statistics.mode(filled)
        if usual is not CellKind.WORD and filled.count(usual) >= MEASURE_SHARE * len(filled):
            measures[column] = usual
    return measures


def _names_the_measures(row: CsvRow, measures: Measures) -> bool:
    """Whether most of its cells differ in kind from their measures, or the rest are a series."""
    differing = 0
    alike = []
    for column, measure in measures.items():
        kind = kind_of(row.cell(column))
        if kind is measure:
            alike.append(row.cell(column))
        elif kind is not CellKind.GAP:
            differing += 1
    return differing > len(alike) or (differing > 0 and _is_series(alike))


def _rows_as_wide_as_the_table(head: list[CsvRow], typical: list[CsvRow], width: int) -> list[int]:
    """Titles and comments are narrower, or mostly empty. If all rows are, the first must do."""
    used_columns = max(min(row.extent, width) for row in typical)
    positions = []
    for position, row in enumerate(head[:HEADER_WITHIN]):
        is_mostly_filled = row.filled > used_columns / 2
        reaches_across = row.extent >= used_columns - 1
        is_comment = row.cells[0].startswith("# ") and len(row.cells) != width
        if is_mostly_filled and reaches_across and not is_comment:
            positions.append(position)
    return positions or [0]


def _without_overlong_rows(
    head: list[CsvRow], candidates: list[int], width: int, measures: Measures
) -> list[int]:
    """A row far longer than the table is no header, if the first ordinary row has names."""
    ordinary = [
        position for position in candidates if not is_far_longer(head[position].extent, width)
    ]
    if ordinary and _names_the_measures(head[ordinary[0]], measures):
        return ordinary
    return candidates


def _follows_an_empty_line(head: list[CsvRow], position: int) -> bool:
    return position > 0 and head[position].line > head[position - 1].line + 1


def _names_after_an_empty_line(
    head: list[CsvRow], candidates: list[int], measures: Measures
) -> int | None:
    """Details above a narrow table can be as wide as it is, but an empty line sets them apart."""
    for position in candidates[1:]:
        has_details_above = position > candidates[0] + 1  # a single row may be the header itself
        is_set_apart = has_details_above and _follows_an_empty_line(head, position)
        if is_set_apart and _names_the_measures(head[position], measures):
            return position
    return None


def _fullest_row_of_names(
    head: list[CsvRow], candidates: list[int], measures: Measures
) -> int | None:
    """Among the first adjoining rows of names, such as groups, then names, then units."""
    naming = [position for position in candidates if _names_the_measures(head[position], measures)]
    if not naming:
        return None
    first = naming[0]
    above = [head[position] for position in candidates if position < first]
    if any(row.filled >= head[first].filled for row in above):
        return None  # the table began above, so these words are among its data
    adjoining = [first]
    while adjoining[-1] + 1 in naming:
        adjoining.append(adjoining[-1] + 1)

    def merit(position: int) -> tuple[int, bool]:
        return head[position].filled, _follows_an_empty_line(head, position)

    return max(adjoining, key=merit)  # the earliest of equals


def _is_series(cells: Sequence[str]) -> bool:
    """Years in order, or evenly spaced whole numbers, as headers of numbers are."""
    if not all(WHOLE_NUMBER.fullmatch(cell) for cell in cells):
        return False
    numbers = [int(cell) for cell in cells]
    steps = {second - first for first, second in pairwise(numbers)}
    if len(steps) <= 1:
        return 0 not in steps
    is_in_order = min(steps) > 0 or max(steps) < 0
    return is_in_order and all(number in YEARS for number in numbers)


def _is_too_long_for_chance(series: Sequence[str]) -> bool:
    """Two years will do, or three numbers that start at 0 or a year, or any four."""
    if len(series) == 2:
        return all(len(cell) == YEAR_DIGITS for cell in series)
    if len(series) == 3:
        return series[0] == "0" or len(series[0]) == YEAR_DIGITS
    return len(series) > 3


def _has_numbers_as_names(row: CsvRow, typical: Sequence[CsvRow]) -> bool:
    """Whether its numbers are a series, as hardly any data row's are."""
    columns = [column for column, cell in enumerate(row.cells) if kind_of(cell) is CellKind.NUMBER]
    names = [row.cells[column] for column in columns]
    if not (_is_series(names) and _is_too_long_for_chance(names)):
        return False
    similar_rows = 0
    for other in typical:
        cells = [other.cell(column) for column in columns]
        if other is not row and _is_series(cells) and len(cells[0]) == len(names[0]):
            similar_rows += 1
    return similar_rows <= len(typical) // ROWS_PER_CHANCE_SERIES


def _has_default_names_of_pandas(row: CsvRow) -> bool:
    """An unnamed index, then 0, 1, 2 and so on."""
    numbers = [str(number) for number in range(len(row.cells) - 1)]
    return row.cells == ["", *numbers]


def _looks_like_data(row: CsvRow, *, below: Sequence[CsvRow], measures: Measures) -> bool:
    """Whether a cell fits its measure, or at least half of the cells come again further down."""
    if any(kind_of(row.cell(column)) is kind for column, kind in measures.items()):
        return True
    repeated = 0
    for column, cell in enumerate(row.cells):
        if cell and any(other.cell(column) == cell for other in below):
            repeated += 1
    return repeated >= row.filled / 2
