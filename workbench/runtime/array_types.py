"""Annotations that say which arrays a stored field accepts."""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np


class ArrayOf(NamedTuple):
    dtypes: tuple[str, ...]
    dimensions: tuple[int, ...]

    def accepts(self, value: object) -> bool:
        if not isinstance(value, np.ndarray):
            return False
        return value.dtype in self.dtypes and value.ndim in self.dimensions


FLOAT_DTYPES = ("float64", "float32")
INTEGER_DTYPES = ("int64", "int32")

Vector = Annotated[np.ndarray, ArrayOf(FLOAT_DTYPES, dimensions=(1,))]
Matrix = Annotated[np.ndarray, ArrayOf(FLOAT_DTYPES, dimensions=(2,))]
Integers = Annotated[np.ndarray, ArrayOf(INTEGER_DTYPES, dimensions=(1,))]
