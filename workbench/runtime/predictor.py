"""The object that an export unpickles to."""

from __future__ import annotations

import os
import warnings
from typing import Any

import numpy as np
import pandas as pd

from .answer import ABSTAIN, Answer, Array, Node
from .columns import encode_frame
from .errors import UserError
from .nodes import answer_node, in_parts
from .packing import LOADER, pack_export
from .reading.csv_files import read_like_training


class Predictor:
    """A trained ensemble. It takes a raw DataFrame, matches columns by name and answers in your own labels."""

    def __init__(self, state: Node, source: str = "") -> None:
        self._state, self._source = state, source
        self.metadata = state["metadata"]
        self.feature_names_in_ = np.array([spec["name"] for spec in state["inputs"]], dtype=object)
        classes = state["classes"]
        self.classes_ = (
            np.array(classes, dtype=object if isinstance(classes[0], str) else None)
            if classes
            else None
        )

    def predict(self, frame: pd.DataFrame) -> Array:
        """One label or number per row. A row on which the ensemble abstains gets None."""
        predictions = self._answer(frame).predictions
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
        return self._answer(frame).values

    def read_csv(self, path: str | os.PathLike[str]) -> pd.DataFrame:
        """Read a file that is laid out as the training file was."""
        frame, notices = read_like_training(path, self._state["inputs"], self._state["reading"])
        self._warn(notices)
        return frame

    def _answer(self, frame: pd.DataFrame) -> Answer:
        if not isinstance(frame, pd.DataFrame):
            raise UserError("Pass a pandas DataFrame, so that its columns can be matched by name.")
        X, notices = encode_frame(frame, self._state["inputs"], self._state["reading"])
        self._warn(notices)
        if not len(X):
            return answer_node(self._state["model"], np.zeros((1, X.shape[1]))).take(slice(0))
        return in_parts(lambda rows: answer_node(self._state["model"], X[rows]), len(X), X.shape[1])

    @staticmethod
    def _warn(notices: list[str]) -> None:
        for notice in notices:
            warnings.warn(notice, stacklevel=4)

    def __reduce__(self) -> tuple[Any, ...]:
        return eval, (LOADER, pack_export(self._state, self._source))

    def __repr__(self) -> str:
        return f"<Ensemble Workbench model of {self.metadata['target']!r} on {len(self.feature_names_in_)} columns>"
