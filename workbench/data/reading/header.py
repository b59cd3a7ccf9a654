"""Which of a file's first rows is the header, if any."""

from __future__ import annotations

import statistics
from collections.abc import Sequence
from itertools import pairwise

from workbench.data.reading.cell_kinds import _kind
from workbench.data.reading.csv_rows import CsvRow
from workbench.runtime.reading.raw_table import is_far_longer

HEADER_WITHIN = 100


def _measure_columns(rows: Sequence[CsvRow], width: int) -> dict[int, str]:
    """The columns that hold numbers or dates, in which a word gives a header away."""
    found = {}
    for at in range(min(width, 300)):
        kinds = [kind for row in rows if (kind := _kind(row.cell(at))) != "gap"]
        if (
            kinds
            and (kind := statistics.mode(kinds)) != "word"
            and kinds.count(kind) >= 0.8 * len(kinds)
        ):
            found[at] = kind
    return found


def _names_measures(row: CsvRow, measures: dict[int, str]) -> bool:
    kinds = [(row.cell(at), _kind(row.cell(at)), kind) for at, kind in measures.items()]
    foreign = sum(found not in (kind, "gap") for _, found, kind in kinds)
    numbers = [cell for cell, found, kind in kinds if found == kind]
    plausible = all(cell.isdigit() for cell in numbers) and len(set(numbers)) == len(numbers)
    return foreign > len(numbers) or (foreign > 0 and plausible and _is_series(numbers))


def _is_series(cells: Sequence[str]) -> bool:
    """Years in order, or evenly spaced whole numbers, as headers of numbers are."""
    if not all(cell.isascii() and cell.isdigit() and len(cell) < 20 for cell in cells):
        return False
    numbers = [int(cell) for cell in cells]
    steps = {second - first for first, second in pairwise(numbers)}
    years = all(1800 <= number <= 2200 for number in numbers) and (
        min(steps, default=1) > 0 or max(steps) < 0
    )
    return years or (len(steps) <= 1 and 0 not in steps)


def _is_header_of_numbers(row: CsvRow, rows: Sequence[CsvRow]) -> bool:
    at = [at for at, cell in enumerate(row.cells) if _kind(cell) == "number"]
    cells = [row.cells[i] for i in at]
    if not _is_series(cells) or len(cells) < (2 if all(len(cell) == 4 for cell in cells) else 3):
        return False
    others = [[other.cell(i) for i in at] for other in rows if other is not row]
    alike = sum(_is_series(other) and len(other[0]) == len(cells[0]) for other in others)
    return alike <= len(rows) // 20 and (len(cells) > 3 or len(cells[0]) == 4 or cells[0] == "0")


def _guess_header(head: list[CsvRow], notices: list[str]) -> tuple[CsvRow | None, int]:
    """The header, and the position in `head` of the first data row."""
    typical = head[len(head) // 2 :][-60:]
    width = statistics.mode(len(row.cells) for row in typical)
    used = max(min(row.extent, width) for row in typical)
    measures = _measure_columns(typical, width)
    wide = [
        at
        for at, row in enumerate(head[:HEADER_WITHIN])
        if 2 * row.filled > used and row.extent >= used - 1
    ]
    wide = [
        at for at in wide if not head[at].cells[0].startswith("# ") or len(head[at].cells) == width
    ] or [0]
    ordinary = [at for at in wide if not is_far_longer(head[at].extent, width)]
    if ordinary and ordinary != wide and _names_measures(head[ordinary[0]], measures):
        wide = ordinary
    # Details above a narrow table can be as wide as it is, but an empty line then sets them apart.
    for at in wide[1:8]:
        if (
            head[at].line > head[at - 1].line + 1
            and at != wide[0] + 1
            and _names_measures(head[at], measures)
        ):
            return head[at], at + 1
    naming = [at for at in wide[:8] if _names_measures(head[at], measures)]
    if naming and all(head[at].filled < head[naming[0]].filled for at in wide if at < naming[0]):
        run = [at for step, at in enumerate(naming) if at == naming[0] + step]
        best = max(
            run, key=lambda at: (head[at].filled, head[at].line > head[at - 1].line + 1, -at)
        )
        return head[best], best + 1
    at = wide[0]
    row, below = head[at], head[at + 1 :]
    if _is_header_of_numbers(row, typical) or row.cells == [
        "",
        *map(str, range(len(row.cells) - 1)),
    ]:
        notices.append(
            f"Line {row.line + 1} is taken as the header, although it has numbers as names."
        )
        return row, at + 1
    repeats = sum(
        any(other.cell(i) == cell for other in below) for i, cell in enumerate(row.cells) if cell
    )
    if (
        not any(_kind(row.cell(i)) == kind for i, kind in measures.items())
        and 2 * repeats < row.filled
    ):
        if measures and not _names_measures(row, measures):
            notices.append(
                f"Line {row.line + 1} is taken as the header. If it is data, set the header row to 0."
            )
        return row, at + 1
    while at and len(head[at - 1].cells) == width and head[at - 1].filled > 1:
        at -= 1  # data rows with many gaps, not titles
    notices.append(
        "The first row looks like data, so the columns are named column_1, column_2 and so on."
    )
    return None, at
