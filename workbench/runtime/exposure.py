"""A new row's exposure. Unlike an input, it cannot be guessed: it multiplies the prediction."""

from __future__ import annotations

import numpy as np

from .answer import Array
from .encoders.measure import MeasureEncoder
from .errors import counted, listed_rows

FAR_EXPOSURE = 10  # times the largest in training, as when years have become days


def usable_exposure(encoder: MeasureEncoder, values: Array, notices: list[str]) -> Array:
    """NaN where it is blank or negative, which makes the prediction NaN."""
    for fault, is_so in (("blank", np.isnan(values)), ("negative", values < 0)):
        rows = np.flatnonzero(is_so)
        if len(rows):
            notices.append(
                f"The exposure '{encoder.name}' is {fault} in {counted(len(rows), 'row')} "
                f"({listed_rows(rows)}), so there is no prediction there."
            )
    n_far = int((values > FAR_EXPOSURE * encoder.high).sum())
    if n_far:
        notices.append(
            f"The exposure '{encoder.name}' is far above the training rows' largest, "
            f"{encoder.show(encoder.high)}, in {counted(n_far, 'row')}. Predictions grow in "
            "proportion to it, so check that its unit is the same."
        )
    return np.where(values < 0, np.nan, values)
