"""Whether a model that came from a file suits the inputs and classes that came with it."""

from __future__ import annotations

import numpy as np

from workbench.model.answering import answer_rows
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.node import require

__all__ = ["check_model", "require"]


def check_model(model: Node, width: int, n_classes: int) -> None:
    """Raises if the model cannot answer for rows of `width` columns.

    This may run compiled kernels, so the model must come from `node_from_record`, which checks
    it.
    """
    answer = answer_rows(model, np.zeros((1, width)))
    require(answer.values.shape == (1, max(1, n_classes)), "the size of a model's answer")
    has_classes = answer.labels is not None
    require(has_classes == (n_classes > 0), "a model's task")
