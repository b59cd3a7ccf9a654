"""From the table's columns to a model's matrix: first the steps, then the encoders."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from workbench.model.export.sql.arithmetic import case, look_up_number
from workbench.model.export.sql.categories import (
    blank_keys,
    category_cell,
    labels_for_steps,
    null_position,
    positions_of,
)
from workbench.model.export.sql.cells import Cells, as_text
from workbench.model.export.sql.dates import date_in_text, date_part, read_dates
from workbench.model.export.sql.numbers import number_in_text, read_numbers
from workbench.model.export.sql.query import Input, Query
from workbench.model.export.sql.steps import write_step
from workbench.runtime.answer import Array
from workbench.runtime.encoders.category import RARE_CODE, UNSEEN_LEVEL, CategoryEncoder
from workbench.runtime.encoders.date import DateEncoder
from workbench.runtime.encoders.encoder import CellRules, Encoder
from workbench.runtime.encoders.many_categories import KEY_BITS, ManyCategoriesEncoder
from workbench.runtime.encoders.number import NumberEncoder
from workbench.runtime.pipeline import Pipeline, paired_names
from workbench.runtime.reading.levels import NO_LEVEL
from workbench.runtime.trees import CATEGORY_CODES

REFUSED_ENCODERS = {"text": "it is free text, whose words a query cannot weigh"}


class Matrix:
    """Writes each column when it is first asked for."""

    def __init__(self, query: Query, pipeline: Pipeline, rules: CellRules) -> None:
        self.query = query
        self.pipeline = pipeline
        self.rules = rules
        self.encoders = {encoder.name: encoder for encoder in pipeline.inputs}
        self._paired = paired_names(pipeline.inputs)
        self._cells: dict[tuple[str, int], Cells] = {}
        self._positions: dict[str, str] = {}

    def inputs(self) -> list[Input]:
        inputs = [
            Input(partial(self._feature, encoder, at), len(feature.levels or ()) or CATEGORY_CODES)
            for encoder in self.pipeline.inputs
            for at, feature in enumerate(encoder.features)
        ]
        if self.pipeline.exposure is not None:
            inputs.append(Input(partial(self._feature, self.pipeline.exposure, 0)))
        return inputs

    def _feature(self, encoder: Encoder, at: int) -> str:
        with self.query.about(f"the column '{encoder.name}'"):
            if encoder.kind not in FEATURE_WRITERS:
                reason = REFUSED_ENCODERS.get(encoder.kind, "its kind of column has no SQL")
                raise self.query.refusal(reason)
            return self.query.let(FEATURE_WRITERS[encoder.kind](self, encoder, at))

    def computed(self, name: str) -> Cells | None:
        """None if no step makes that column."""
        if all(step.name != name for step in self.pipeline.steps):
            return None
        return self._after_steps(name, n_steps=len(self.pipeline.steps))

    def _after_steps(self, name: str, n_steps: int) -> Cells:
        steps = self.pipeline.steps
        maker = max((at for at in range(n_steps) if steps[at].name == name), default=-1)
        if (name, maker) not in self._cells:
            with self.query.about(f"the column '{name}'"):
                if maker < 0:
                    cells = self._source(name)
                else:
                    earlier = partial(self._after_steps, n_steps=maker)
                    cells = write_step(self.query, steps[maker], earlier)
            self._cells[name, maker] = cells
        return self._cells[name, maker]

    def _source(self, name: str) -> Cells:
        encoder = next(source for source in self.pipeline.sources if source.name == name)
        value_type, read = SOURCE_READERS[encoder.kind]
        letters = set().union(*getattr(encoder, "levels", ()))
        return Cells(value_type, read(self.query, encoder, self.rules), "".join(sorted(letters)))

    def positions(self, encoder: CategoryEncoder) -> str:
        if encoder.name not in self._positions:
            self._positions[encoder.name] = self._find_positions(encoder)
        return self._positions[encoder.name]

    def _find_positions(self, encoder: CategoryEncoder) -> str:
        query = self.query
        # To the others, a gap and a new category are the same.
        tells_gaps = isinstance(encoder, ManyCategoriesEncoder) or encoder.name in self._paired
        if cells := self.computed(encoder.name):
            return positions_of(query, encoder, as_text(query, cells).sql)
        blanks = blank_keys(self.rules) if tells_gaps else []
        text = category_cell(query, encoder)
        return positions_of(query, encoder, text, blanks=blanks, of_null=null_position(encoder))


def _number(matrix: Matrix, encoder: NumberEncoder, _at: int) -> str:
    cells = matrix.computed(encoder.name)
    if cells is None:
        return read_numbers(matrix.query, encoder, matrix.rules)
    if cells.type == "text":
        return number_in_text(matrix.query, cells.sql, encoder.decimal)
    return cells.sql


def _date(matrix: Matrix, encoder: DateEncoder, at: int) -> str:
    query = matrix.query
    cells = matrix.computed(encoder.name)
    if cells is None:
        days = read_dates(query, encoder, matrix.rules)
    elif cells.type == "text":
        days = date_in_text(query, cells.sql, day_first=encoder.day_first)
    else:
        days = cells.sql
    return date_part(query, days, encoder.parts[at])


def _category(matrix: Matrix, encoder: CategoryEncoder, _at: int) -> str:
    position = matrix.positions(encoder)
    return case((f"{position} > {RARE_CODE}", RARE_CODE), (f"{position} >= 0", position))


def _many_categories(matrix: Matrix, encoder: ManyCategoriesEncoder, at: int) -> str:
    """Its features are each table's means, then the traits, and then perhaps a code."""
    query = matrix.query
    position = matrix.positions(encoder)
    n_means = len(encoder.means) * len(encoder.outcomes)
    if at >= n_means + encoder.traits.shape[1]:
        is_rare = f"{position} > {encoder.n_coded} OR {position} = {UNSEEN_LEVEL}"
        return case((is_rare, encoder.n_coded), (f"{position} <> {NO_LEVEL}", position))
    if at >= n_means:
        trait = encoder.traits[:, at - n_means]
        return _by_key(query, position, encoder.keys[0] + UNSEEN_LEVEL, trait)
    table, outcome = divmod(at, len(encoder.outcomes))
    keys = encoder.keys[table]
    means = encoder.means[table][:, outcome]
    if not table:
        return _by_key(query, position, keys + UNSEEN_LEVEL, means)
    partner = matrix.encoders[encoder.partners[table - 1]]
    assert isinstance(partner, CategoryEncoder)
    width = len(partner.levels) - UNSEEN_LEVEL
    own_positions, partner_positions = (part + UNSEEN_LEVEL for part in divmod(keys, 1 << KEY_BITS))
    pair = query.let(f"{position} * {query.double(width)} + {matrix.positions(partner)}")
    return _by_key(query, pair, own_positions * width + partner_positions, means)


def _by_key(query: Query, value: str, keys: Array, results: Array) -> str:
    """The last result is for any other key."""
    by_key = dict(zip(keys.tolist(), results[:-1].tolist(), strict=True))
    return look_up_number(query, value, by_key, usual=float(results[-1]))


# For one of an encoder's features, by its position among them.
FEATURE_WRITERS: dict[str, Callable[[Matrix, Any, int], str]] = {
    "number": _number,
    "date": _date,
    "category": _category,
    "many_categories": _many_categories,
}
# For a column that steps read: its type there, and how it is read.
SOURCE_READERS: dict[str, tuple[str, Callable[[Query, Any, CellRules], str]]] = {
    "number": ("number", read_numbers),
    "date": ("date", read_dates),
    "category": ("text", labels_for_steps),
}
