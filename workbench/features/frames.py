"""The text and category columns of a DataFrame that is handed straight to an estimator."""

from __future__ import annotations

from dataclasses import dataclass, field

import pandas as pd

from workbench.runtime.encoders.category import category_codes


@dataclass(frozen=True, eq=False)
class FrameCategories:
    """Cells match a level only if they are equal to it, as scikit-learn's users expect."""

    levels: dict[int, pd.Index] = field(default_factory=dict)  # by position, commonest first

    @classmethod
    def learn(cls, frame: pd.DataFrame) -> FrameCategories:
        levels = {
            position: frame.iloc[:, position].astype(object).value_counts().index
            for position, dtype in enumerate(frame.dtypes)
            if not pd.api.types.is_numeric_dtype(dtype)
        }
        return cls(levels)

    @property
    def positions(self) -> list[int]:
        return list(self.levels)

    def encode(self, frame: pd.DataFrame) -> pd.DataFrame:
        """With the codes that the categories had in training, and gaps for new ones."""
        encoded = frame.copy(deep=False)
        for position, levels in self.levels.items():
            cells = frame.iloc[:, position].astype(object)
            encoded.isetitem(position, category_codes(levels.get_indexer(cells)))
        return encoded
