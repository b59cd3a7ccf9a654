"""Monotonic constraints: for each column, 1 if the answer rises with it, -1 if it falls, else 0."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.base import clone

from workbench.engine.core.protocols import Constraints, Inputs, Member, params_named
from workbench.runtime.answer import Array


def _by_position(constraints: Constraints, n_columns: int, names: Sequence[str]) -> Array:
    if not isinstance(constraints, Mapping):
        return np.asarray(constraints)
    if constraints and not len(names):
        raise ValueError("monotonic_cst names columns, but X has no column names. Give a list.")
    known = set(names)
    for name in constraints:
        if name not in known:
            raise ValueError(f"monotonic_cst names {name!r}, which is not a column of X.")
    return np.array([constraints.get(name, 0) for name in names] or [0] * n_columns)


def checked_directions(
    constraints: Constraints,
    *,
    n_columns: int,
    names: Sequence[str],
    categorical: Sequence[int],
    n_classes: int,
) -> Array | None:
    """None if no column has a direction."""
    if constraints is None:
        return None
    directions = _by_position(constraints, n_columns, names)
    if directions.shape != (n_columns,):
        raise ValueError(
            f"monotonic_cst has shape {directions.shape}, but X has {n_columns} columns."
        )
    if not np.isin(directions, (-1, 0, 1)).all():
        raise ValueError("monotonic_cst may hold only -1, 0 and 1.")
    if not directions.any():
        return None
    if n_classes > 2:
        raise ValueError(f"monotonic_cst is for numbers or two classes, but y has {n_classes}.")
    for column in categorical:
        if directions[column]:
            name = repr(names[column]) if len(names) else column
            raise ValueError(f"monotonic_cst must be 0 for column {name}: it holds categories.")
    return directions.astype(np.int64)


def _sees_the_inputs(key: str, params: Mapping[str, Any]) -> bool:
    """A stack's final model does only with `passthrough`, and then the answers come after them."""
    steps = key.split("__")
    return all(
        params.get("__".join([*steps[:position], "passthrough"]))
        for position, step in enumerate(steps)
        if step == "final_estimator"
    )


def constrained_on(estimator: Member, X: Inputs, columns: Array) -> Member:
    """The estimator with its constraints, at any depth, for only these columns of X."""
    n_columns = X.shape[1]
    changes = {}
    for key, constraints in params_named(estimator, "monotonic_cst").items():
        if constraints is None or not _sees_the_inputs(key, estimator.get_params()):
            continue
        directions = _by_position(constraints, n_columns, getattr(X, "columns", ()))
        if directions.size < n_columns:
            raise ValueError(f"{key} needs an entry for each of the {n_columns} columns of X.")
        changes[key] = np.append(directions[columns], directions[n_columns:])
    return clone(estimator).set_params(**changes) if changes else estimator
