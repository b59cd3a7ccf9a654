"""What a member must be able to do, and names for the kinds of value that parameters take."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, Self, TypeAlias

import numpy as np

from workbench.runtime.answer import Array

# A float matrix, or a DataFrame on its way to members that read one. pandas publishes no types.
Inputs: TypeAlias = Any

Seed: TypeAlias = int | np.random.RandomState | None
ClassWeight: TypeAlias = Mapping[Any, float] | str | None
Columns: TypeAlias = Sequence[int] | Sequence[str] | Sequence[bool] | Array | None
Constraints: TypeAlias = Sequence[int] | Mapping[str, int] | Array | None


class Member(Protocol):
    """Any scikit-learn estimator, ours included. A fitted classifier also has `classes_`."""

    def fit(self, X: Inputs, y: Array, **params: Any) -> Self: ...

    def predict(self, X: Inputs) -> Array: ...

    def get_params(self, deep: bool = True) -> dict[str, Any]: ...

    def set_params(self, **params: Any) -> Self: ...


def params_named(estimator: Member, name: str) -> dict[str, Any]:
    """The parameters of that name at any depth, by their full keys."""
    params = estimator.get_params(deep=True)
    return {key: value for key, value in params.items() if key.rpartition("__")[2] == name}
