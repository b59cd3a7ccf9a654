"""What is asked of the code that fits a SplitEncoder, and what it is given."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import NamedTuple

from workbench.data.table import Column
from workbench.features.training_rows import TrainingRows
from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import SplitEncoder


class TargetOutline(NamedTuple):
    """What an encoder may know of the target before it is fitted, to choose and name features."""

    measure: str  # what blocks are fitted on, such as "price" or "ln(price)"
    classes: tuple[str, ...] = ()  # none for a number
    varied_share: float = 1.0  # of the rows, those without its commonest value


class SplitEncoding(NamedTuple):
    encoder: SplitEncoder  # fitted on all of the split's training rows
    # Every row of the dataset × the encoder's features. A training row's come from the targets of
    # other parts than its own, and any other row's are what `encoder.encode` gives.
    features: Array


class SplitLearner(ABC):
    """Fits one column's encoder, on split after split.

    It is made at the first fit and then kept, so `__init__` is the place for slow work that reads
    no target, such as cutting texts into words. Several threads may call `fit` at once.
    If the encoder has partners, their columns follow its own as further arguments.
    """

    reads_residuals = False  # if so, a change to any ordinary column has it fitted again

    def __init__(self, encoder: SplitEncoder, column: Column) -> None:
        self.encoder = encoder  # as `unfitted` made it, or a fitted copy of that
        self.column = column  # the dataset's rows only

    @staticmethod
    @abstractmethod
    def suits(column: Column) -> bool:
        """Whether a column gets this encoder, in place of the usual one for its type."""

    @staticmethod
    @abstractmethod
    def unfitted(column: Column, target: TargetOutline) -> SplitEncoder:
        """An encoder that knows its features. This is quick, since every edit asks for it."""

    @abstractmethod
    def fit(self, training: TrainingRows) -> SplitEncoding:
        """Equal arguments give equal results, which are cached."""

    @property
    def nbytes(self) -> int:
        """Roughly the memory that it holds."""
        return self.column.values.nbytes
