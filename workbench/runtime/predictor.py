"""The object that an export unpickles to."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from .answer import ABSTAIN, Answer, Array, in_parts
from .encoders.encoder import CellRules
from .encoders.number import NumberEncoder
from .errors import UserError
from .nodes.trees import answer_node, sum_trees
from .packing import LOADER, pack_export
from .reading.cells import decimal_evidence, name_key
from .reading.csv_files import read_like_training
from .reading.percents import SCALED_MARK
from .state import ModelState

CELLS_FOR_A_MARK = 1_000  # of a column, that are searched for its decimal mark
SHIFTED_COLUMNS = "pandas shifts the columns of a file whose rows end in a separator. Use read_csv."


class Predictor:
    """A trained ensemble.

    It takes a raw DataFrame, matches its columns by name, and answers in your own labels.
    """

    def __init__(self, record: Mapping[str, Any], source: str = "") -> None:
        self._state = ModelState.from_record(record)
        self._source = source
        self.metadata = self._state.metadata
        self.feature_names_in_ = np.array(list(self._state.pipeline.readers), dtype=object)
        self.classes_: Array | None = None
        classes = self._state.target.classes
        if classes:
            self.classes_ = np.array(classes, dtype=object if isinstance(classes[0], str) else None)

    def predict(self, frame: pd.DataFrame) -> Array:
        """One label or number per row. A row on which the ensemble abstains gets None."""
        predictions = self._answer(self._matrix(frame)).predictions
        if self.classes_ is None:
            return predictions
        if (predictions == ABSTAIN).any():
            return np.append(self.classes_.astype(object), np.array([None]))[predictions]
        return self.classes_[predictions]

    def predict_proba(self, frame: pd.DataFrame) -> Array:
        """One column per entry of `classes_`."""
        if self.classes_ is None:
            raise UserError(
                "This model predicts a number, so it has no probabilities. Use predict."
            )
        return self._answer(self._matrix(frame)).values

    def predict_interval(self, frame: pd.DataFrame, level: float = 0.9) -> Array:
        """Rows × 2: a lower and an upper end, between which that share of true numbers lie."""
        intervals = self._state.required_intervals()
        X = self._matrix(frame)
        return intervals.bounds(X, self._answer(X).predictions, level, sum_trees)

    def read_csv(self, path: str | os.PathLike[str]) -> pd.DataFrame:
        """Read a file that is laid out as the training file was."""
        n_needed = len(self.feature_names_in_)
        frame, notices = read_like_training(path, self._state.layout, n_needed=n_needed)
        numbers = self._number_encoders()
        rules = self._rules_for(frame)
        for label in frame.columns:
            encoder = numbers.get(name_key(label))
            if encoder is not None:
                frame[label] = encoder.read(frame[label], rules, notices)
        if any(encoder.is_percent for encoder in numbers.values()):
            frame.attrs[SCALED_MARK] = True
        self._warn(notices)
        return frame

    def _number_encoders(self) -> dict[str, NumberEncoder]:
        return {
            name_key(name): encoder
            for name, encoder in self._state.pipeline.readers.items()
            if isinstance(encoder, NumberEncoder)
        }

    def _rules_for(self, frame: pd.DataFrame) -> CellRules:
        """1.240 alone may be either number, so another column's decimal mark must settle it."""
        rules = self._state.cell_rules
        numbers = self._number_encoders()
        for position, (label, dtype) in enumerate(frame.dtypes.items()):
            if dtype.kind == "O" and name_key(label) in numbers:
                cells = frame.iloc[:CELLS_FOR_A_MARK, position]
                mark = decimal_evidence(cell for cell in cells if isinstance(cell, str)).proven
                if mark:
                    return replace(rules, file_decimal=mark)
        return rules

    def _matrix(self, frame: pd.DataFrame) -> Array:
        if not isinstance(frame, pd.DataFrame):
            raise UserError("Pass a pandas DataFrame, so that its columns can be matched by name.")
        state = self._state
        X, notices = state.pipeline.transform(frame, self._rules_for(frame))
        if state.layout.surplus_cells and frame.iloc[:, -1].isna().all():
            notices.insert(0, SHIFTED_COLUMNS)
        self._warn(notices)
        return X

    def _answer(self, X: Array) -> Answer:
        model = self._state.model
        if not len(X):  # a model needs a row to show the shape of its answer
            return answer_node(model, np.zeros((1, X.shape[1]))).take(slice(0))
        return in_parts(lambda rows: answer_node(model, X[rows]), len(X), X.shape[1])

    @staticmethod
    def _warn(notices: list[str]) -> None:
        for notice in notices:
            warnings.warn(notice, stacklevel=4)

    def __reduce__(self) -> tuple[Any, ...]:
        return eval, (LOADER, pack_export(self._state.to_record(), self._source))

    def __repr__(self) -> str:
        target = self.metadata["target"]
        return f"<Ensemble Workbench model of {target!r} on {len(self.feature_names_in_)} columns>"
