"""Wrapping a block that learns a rate or a logarithm, so that it answers in the target's units."""

from __future__ import annotations

from workbench.engine.combining.combiners.protocol import Combiner
from workbench.engine.combining.combiners.target_units import ExposureCombiner, LogTargetCombiner
from workbench.evaluation.recipe import Recipe, TargetUnitsRecipe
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


def units_combiner(block: Block | None, problem: Problem) -> Combiner | None:
    """None where the target is learned as it is. Without a block, it is for a mean."""
    data = problem.data
    if data.exposure is not None:
        return ExposureCombiner()
    if data.log_shift is None:
        return None
    is_quantile = block is not None and aims_at_quantile(block)
    return LogTargetCombiner(shift=data.log_shift, corrects=not is_quantile)


def in_target_units(recipe: Recipe, block: Block, problem: Problem) -> Recipe:
    combiner = units_combiner(block, problem)
    if combiner is None:
        return recipe
    return TargetUnitsRecipe(
        key=f"{recipe.key}@units",
        name=recipe.name,
        blocks={(): recipe.block},
        members=(recipe,),
        combiner=combiner,
    )


def correction_notices(model: Node, root: Block) -> list[str]:
    if not isinstance(model, LogTargetNode):
        return []
    if aims_at_quantile(root):
        return ["The design predicts a median or a quantile, so the logarithm needs no correction."]
    return [
        "Turning a logarithm back gives a typical value, not the mean. So predictions are "
        f"multiplied by {show_number(model.factor, digits=4)}, which makes their total match on "
        "held-out rows."
    ]
