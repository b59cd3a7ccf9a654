"""Smaller forms of an array, each of which gives it back bit for bit.

A form is a plain record whose parts are arrays again, which may have smaller forms of their own.
docs/project-format.md describes each.
"""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
import pandas as pd

from .answer import Array, PlainRecord
from .nodes.node import require

FORM_KEY = "$form"
FEWEST_CELLS_TO_PACK = 2_048  # below this, a form's own record costs about what it saves
PROBED_CELLS = 8_192  # tried first, so that a form which does not suit costs little time
MOST_PACKED_DIGITS = 12
LARGEST_PACKED_WHOLE = 2.0**48  # beyond this, a whole number is hardly shorter than a float
FEWEST_SPARSE_COLUMNS = 4
LEAST_REPEATED_SHARE = 0.002  # of the probed cells


def smaller_form(array: Array, tree_columns: Array | None = None) -> PlainRecord | None:
    """None if it is best stored as it is. With `tree_columns`, it is those splits' thresholds."""
    if array.size < FEWEST_CELLS_TO_PACK:
        return None
    parts: PlainRecord | None
    if tree_columns is not None:
        parts = _as_by_column(array, tree_columns)
    elif array.dtype == np.float64:
        parts = _as_sparse(array) or _as_decimal(array) or _as_distinct(array)
    elif array.dtype == np.int32 and array.shape[1:] == (2,):
        parts = _as_children(array)
    else:
        parts = _as_narrow(array)
    if parts is None:
        return None
    return {**parts, "dtype": array.dtype.name, "shape": list(array.shape)}


def tree_columns_for(record: PlainRecord, key: str) -> Array | None:
    """What `smaller_form` is to be given with that entry of a record."""
    is_threshold = key == "threshold" and record.get("kind") == "trees"
    return record.get("column") if is_threshold else None


def array_from_form(form: PlainRecord) -> Array:
    """Its parts must be arrays again. If they do not fit together, it raises."""
    cells = FORM_READERS[form[FORM_KEY]](form, math.prod(form["shape"]))
    return cells.astype(form["dtype"], copy=False).reshape(form["shape"])


def _bits_of(values: Array) -> Array:
    """To compare by, since NaN differs from itself and -0.0 equals 0.0."""
    return values.view(np.int64)


def _probe_of(array: Array) -> Array:
    """Some whole rows, spread over the array."""
    return array[:: 1 + array.size // PROBED_CELLS]


def _marked_cells(marks: Array, n_cells: int) -> Array:
    require(len(marks) == math.ceil(n_cells / 8), "a packed array's marks")
    return np.unpackbits(marks, count=n_cells).view(bool)


def _as_narrow(array: Array) -> PlainRecord | None:
    if array.dtype.kind not in "iu" or array.itemsize == 1:
        return None
    low = int(array.min())
    high = int(array.max())
    is_folded = low < 0
    narrow = np.min_scalar_type(max(2 * high, -2 * low - 1) if is_folded else high)
    if narrow.itemsize >= array.itemsize and not is_folded:
        return None
    if is_folded:  # 0, -1, 1, -2, … become 0, 1, 2, 3, …, whose upper bytes are all zero
        array = (array << 1) ^ (array >> (8 * array.itemsize - 1))
    return {FORM_KEY: "narrow", "values": array.astype(narrow), "folded": is_folded}


def _from_narrow(form: PlainRecord, _n_cells: int) -> Array:
    values = form["values"]
    if not form["folded"]:
        return values
    return ((values >> 1) ^ -(values & 1)).view(f"i{values.itemsize}")


def _wholes_of(cells: Array, digits: int) -> tuple[Array, Array]:
    """The cells times 10 ** digits, and which of them that does not give back."""
    with np.errstate(all="ignore"):
        scaled = np.rint(cells * 10.0**digits)
    scaled[~(np.abs(scaled) < LARGEST_PACKED_WHOLE)] = 0
    wholes = scaled.astype(np.int64)
    return wholes, _bits_of(wholes / 10.0**digits) != _bits_of(cells)


def _digits_of(probe: Array) -> int | None:
    """The fewest decimals that nearly all of these numbers have."""
    numbers = probe[np.isfinite(probe) & (probe != 0)]
    numbers = numbers[:: 1 + len(numbers) // 100]
    scales = 10.0 ** np.arange(MOST_PACKED_DIGITS + 1)[:, None]
    wholes = np.rint(np.clip(numbers, -LARGEST_PACKED_WHOLE, LARGEST_PACKED_WHOLE) * scales)
    is_exact = (wholes / scales == numbers) & (np.abs(wholes) < LARGEST_PACKED_WHOLE)
    suitable = np.flatnonzero(is_exact.sum(axis=1) >= 0.95 * len(numbers))
    return int(suitable[0]) if len(suitable) else None


def _as_decimal(array: Array) -> PlainRecord | None:
    digits = _digits_of(_probe_of(array))
    if digits is None:
        return None
    cells = array.ravel()
    wholes, is_other = _wholes_of(cells, digits)
    others = cells[is_other]
    if 2 * len(others) > len(cells):
        return None
    if np.abs(wholes).max() < 2**31:
        wholes = wholes.astype(np.int32)
    return {
        FORM_KEY: "decimal",
        "digits": digits,
        "wholes": wholes,
        "marks": np.packbits(is_other),
        "others": others,
    }


def _from_decimal(form: PlainRecord, n_cells: int) -> Array:
    cells = form["wholes"] / 10.0 ** form["digits"]
    cells[_marked_cells(form["marks"], n_cells)] = form["others"]
    return cells


def _as_distinct(array: Array) -> PlainRecord | None:
    probe = np.sort(_bits_of(_probe_of(array)), axis=None)
    if np.count_nonzero(probe[1:] == probe[:-1]) < LEAST_REPEATED_SHARE * len(probe):
        return None
    positions, distinct = pd.factorize(_bits_of(array.ravel()))
    if 2 * len(distinct) > array.size:
        return None
    return {
        FORM_KEY: "distinct",
        "values": distinct.view(np.float64),
        "positions": positions.astype(np.min_scalar_type(len(distinct))),
    }


def _from_distinct(form: PlainRecord, _n_cells: int) -> Array:
    require(form["values"].ndim == 1, "a packed array's values")
    return form["values"].take(form["positions"])


def _above_row_least(matrix: Array) -> tuple[Array, Array]:
    """Each row's least value, and which cells hold another."""
    least = matrix.min(axis=1)
    return least, _bits_of(matrix) != _bits_of(least)[:, None]


def _as_sparse(array: Array) -> PlainRecord | None:
    """A leaf or an answer gives most of many classes the same share, which need not be zero."""
    if array.ndim != 2 or array.shape[1] < FEWEST_SPARSE_COLUMNS:
        return None
    _, is_other = _above_row_least(_probe_of(array))
    if is_other.mean() > 0.7:
        return None
    least, is_other = _above_row_least(array)
    return {
        FORM_KEY: "sparse",
        "fill": least,
        "marks": np.packbits(is_other),
        "others": array[is_other],
    }


def _from_sparse(form: PlainRecord, n_cells: int) -> Array:
    n_rows, width = form["shape"]
    require(form["fill"].shape == (n_rows,), "a packed array's rows")
    is_other = _marked_cells(form["marks"], n_cells)
    cells = np.repeat(form["fill"], width)
    cells[is_other] = form["others"]
    return cells


def _as_children(array: Array) -> PlainRecord:
    """In a tree, a child is near its parent, and a leaf near the last one. Any pairs are safe."""
    cells = array.ravel()
    is_leaf = cells < 0
    splits = np.flatnonzero(~is_leaf)
    return {
        FORM_KEY: "children",
        "marks": np.packbits(is_leaf),
        "split_steps": cells.take(splits) - (splits >> 1).astype(np.int32),
        "leaf_steps": np.diff(~cells.compress(is_leaf), prepend=np.int32(0)),
    }


def _from_children(form: PlainRecord, n_cells: int) -> Array:
    is_leaf = _marked_cells(form["marks"], n_cells)
    splits = np.flatnonzero(~is_leaf)
    cells = np.empty(n_cells, dtype=np.int32)
    cells[splits] = form["split_steps"].ravel() + (splits >> 1).astype(np.int32)
    cells[np.flatnonzero(is_leaf)] = ~np.cumsum(form["leaf_steps"], dtype=np.int32)
    return cells


def _in_column_order(columns: Array) -> Array:
    """Narrowed first, which lets numpy sort them by counting."""
    return np.argsort(columns.astype(np.min_scalar_type(columns.max())), kind="stable")


def _as_by_column(thresholds: Array, columns: Array) -> PlainRecord:
    """One column has far fewer distinct thresholds than all have together."""
    sizes = np.bincount(columns)
    ends = np.cumsum(sizes[sizes > 0])
    groups = np.split(thresholds.take(_in_column_order(columns)), ends[:-1])
    return {FORM_KEY: "by_column", "columns": columns, "groups": groups}


def _from_by_column(form: PlainRecord, n_cells: int) -> Array:
    n_given = sum(group.size for group in form["groups"])
    require(form["columns"].shape == (n_cells,) and n_given == n_cells, "a tree's thresholds")
    cells = np.empty(n_cells)
    cells[_in_column_order(form["columns"])] = np.concatenate(form["groups"])
    return cells


FORM_READERS: dict[str, Callable[[PlainRecord, int], Array]] = {
    "narrow": _from_narrow,
    "decimal": _from_decimal,
    "distinct": _from_distinct,
    "sparse": _from_sparse,
    "children": _from_children,
    "by_column": _from_by_column,
}
