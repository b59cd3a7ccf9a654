"""How an export reads a text file."""

from __future__ import annotations

import os
from collections.abc import Sequence

import pandas as pd

from .answer import Node
from .cells import name_key
from .columns import read_measures
from .percents import SCALED_MARK


def read_like_training(
    path: str | os.PathLike[str], specs: Sequence[Node], reading: Node
) -> tuple[pd.DataFrame, list[str]]:
    """The rows of a file that is laid out as the training file was, and notices about them."""
    options = {"sep": reading["separator"], "encoding": reading["encoding"], "dtype": object, "na_filter": False}
    header = 0 if reading["has_header"] else None
    inputs = {name_key(spec["name"]): spec for spec in specs}
    with open(path, encoding=options.pop("encoding")) as file:
        for _ in range(reading["skip_lines"]):  # pandas would count records, not lines
            file.readline()
        index = None if reading["has_row_names"] else False
        frame = pd.read_csv(file, header=header, index_col=index, skipinitialspace=True, **options)
    if reading["has_row_names"]:
        frame = frame.rename_axis("column_1").reset_index()
    if header is None:
        frame.columns = [f"column_{at + 1}" for at in range(frame.shape[1])]
    frame = frame[(frame != "").any(axis=1)].reset_index(drop=True)
    notices: list[str] = []
    for name in frame.columns:
        spec = inputs.get(name_key(name))
        if spec and spec["type"] == "number":
            frame[name] = read_measures(spec, frame[name], reading, notices)
    if any("percent" in spec for spec in specs):
        frame.attrs[SCALED_MARK] = True
    return frame, notices
