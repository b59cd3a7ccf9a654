"""Where a mixture's gate trusts which expert."""

from __future__ import annotations

from workbench.model.insight.placing import axes_for, telling_features
from workbench.model.insight.row_map import Axis, RowMap
from workbench.model.problem.problem import Problem
from workbench.model.training.run import Run, root_node
from workbench.runtime.nodes.experts import ExpertsNode


def _target_axis(problem: Problem) -> Axis:
    values = problem.data.y.astype(float)
    if not problem.data.n_classes:
        return Axis(problem.setup.target, values)
    return Axis(problem.setup.target, values, ticks=list(enumerate(problem.class_names)))


def experts_map(run: Run) -> RowMap:
    """Each dataset row, in the group of the expert that the gate trusts most."""
    problem = run.problem
    data = problem.data
    mixture = root_node(run.model)
    assert isinstance(mixture, ExpertsNode)
    first, second = telling_features(data)
    across, up = axes_for(data, first, second)
    if len(data.features) == 1:
        up = _target_axis(problem)
    return RowMap(
        across=across,
        up=up,
        rows=problem.rows,
        group=mixture.gate.shares(data.X).argmax(axis=1),
        group_names=[run.titles[expert.uid] for expert in run.root.active_members],
    )
