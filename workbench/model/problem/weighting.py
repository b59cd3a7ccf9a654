"""The columns that say how much each row counts: its weight and its exposure."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from workbench.data.table import Column, Table
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError, counted, listed, listed_rows

WEIGHT = "weight"
EXPOSURE = "exposure"


@dataclass(frozen=True)
class WeightColumns:
    weight: Column | None = None
    exposure: Column | None = None

    def by_role(self) -> Iterator[tuple[str, Column]]:
        for role, column in ((WEIGHT, self.weight), (EXPOSURE, self.exposure)):
            if column is not None:
                yield role, column

    def rows_that_count(self, is_usable: Array, notices: list[str]) -> Array:
        """`is_usable`, less the rows whose weight or exposure is zero or blank."""
        for role, column in self.by_role():
            _require_amounts(column, role, is_usable)
            counts = column.values > 0
            if is_usable.any() and not counts[is_usable].any():
                raise UserError(
                    f"'{column.name}' is zero or blank in every row, so no row would count. "
                    f"Choose another {role} column."
                )
            for state, is_so in (("zero", column.values == 0), ("blank", column.gaps())):
                rows = np.flatnonzero(is_so & is_usable)
                if len(rows):
                    notices.append(
                        f"{counted(len(rows), 'row has', 'rows have')} a {state} {role}, "
                        f"'{column.name}' ({listed_rows(rows)}): "
                        "left out of training and of the scores."
                    )
            is_usable = is_usable & counts
        return is_usable

    def weights_of(self, rows: Array) -> Array | None:
        return None if self.weight is None else self.weight.values[rows]

    def exposure_of(self, rows: Array) -> Array | None:
        return None if self.exposure is None else self.exposure.values[rows]


def find_weighting(
    table: Table, *, target: str, weight: str | None, exposure: str | None
) -> WeightColumns:
    weighting = WeightColumns(
        weight=table.column(weight, role=WEIGHT) if weight else None,
        exposure=table.column(exposure, role=EXPOSURE) if exposure else None,
    )
    for role, column in weighting.by_role():
        if column is table.column(target):
            raise UserError(
                f"'{column.name}' is the target, so it cannot also be the {role}. "
                "Choose another column."
            )
        _require_numbers(column, role)
    if weighting.weight is not None and weighting.weight is weighting.exposure:
        raise UserError(
            f"'{weighting.weight.name}' cannot be both the weight and the exposure. "
            "An exposure already weighs the rows, so keep only that."
        )
    return weighting


def _require_numbers(column: Column, role: str) -> None:
    if column.type == "number":
        return
    contents = "dates" if column.type == "date" else f"words such as {listed(column.levels[:2])}"
    raise UserError(
        f"The {role} must be a number, but '{column.name}' holds {contents}. "
        "Change its type, or choose another column."
    )


def _require_amounts(column: Column, role: str, is_usable: Array) -> None:
    for fault, is_so in (("negative", column.values < 0), ("infinite", np.isinf(column.values))):
        rows = np.flatnonzero(is_so & is_usable)
        if len(rows):
            raise UserError(
                f"The {role} cannot be {fault}, but '{column.name}' is in "
                f"{counted(len(rows), 'row')} ({listed_rows(rows)}). "
                "Correct those rows or filter them out, or choose another column."
            )
