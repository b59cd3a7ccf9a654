"""Wrapping a block that learns a rate or a logarithm, so that it answers in the target's units."""

from __future__ import annotations

from workbench.evaluation.recipe import Recipe, TargetUnitsRecipe
from workbench.evaluation.target_units import units_combiner
from workbench.model.design.design import Block
from workbench.model.problem.problem import Problem
from workbench.model.problem.tasks import NUMBERS
from workbench.runtime.figures import show_number
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.target_units import LogTargetNode

QUANTILE_LOSSES = ("absolute_error", "quantile")


def aims_at_quantile(block: Block) -> bool:
    """Whether all that has the last word in it predicts a median or another quantile."""
    if block.kind == "stacking":
        return block.active_final is not None and aims_at_quantile(block.active_final)
    if block.active_members:
        return all(aims_at_quantile(member) for member in block.active_members)
    return block.settings(NUMBERS).get("loss") in QUANTILE_LOSSES


def in_target_units(recipe: Recipe, block: Block, problem: Problem) -> Recipe:
    combiner = units_combiner(problem.data, is_quantile=aims_at_quantile(block))
    if combiner is None:
        return recipe
    return TargetUnitsRecipe(
        key=f"{recipe.key}@units",
        name=recipe.name,
        blocks={(): recipe.block},
        members=(recipe,),
        combiner=combiner,
    )


def correction_notices(model: Node) -> list[str]:
    if not isinstance(model, LogTargetNode):
        return []
    if model.factor == 1:
        return ["The logarithm is turned back with no correction, as suits a median or a quantile."]
    return [
        "Turning a logarithm back gives a typical value, not the mean. So predictions are "
        f"multiplied by {show_number(model.factor, digits=4)}, which makes their total match on "
        "held-out rows."
    ]
