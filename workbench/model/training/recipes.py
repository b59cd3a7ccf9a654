"""From blocks to estimators, and to the recipes that the plan of fits works with."""

from __future__ import annotations

import hashlib
import inspect
import zlib
from typing import Any

import numpy as np

from workbench.engine.combining.combiners.threshold import Threshold
from workbench.engine.core.early_stopping import stops_early
from workbench.engine.core.scope import FINAL
from workbench.evaluation.fits import MemberPath
from workbench.evaluation.plan import Recipe
from workbench.model.design.blocks.loading import estimator_class
from workbench.model.design.design import Block, Design
from workbench.model.problem.problem import Problem, class_position


def _arguments(block: Block, problem: Problem) -> dict[str, Any]:
    """The block's own settings as the engine takes them. Within a dataset, a class is its position."""
    settings = block.settings(problem.task)
    if isinstance(settings.get("class_weight"), dict):
        named = settings["class_weight"].items()
        settings["class_weight"] = {
            class_position(problem.class_names, label): weight for label, weight in named
        }
    if "pos_label" in settings:
        label = settings["pos_label"]
        settings["pos_label"] = (
            problem.positive if label is None else class_position(problem.class_names, label)
        )
    if block.kind == "voting" and settings["weights"] == "manual":
        width = max(len(member.weight) for member in block.active_members)
        table = np.array([np.broadcast_to(member.weight, width) for member in block.active_members])
        settings["weights"] = (table if width > 1 else table[:, 0]).tolist()
    return settings | {
        "random_state": zlib.crc32(f"{problem.setup.seed}:{block.seed}".encode()) >> 1
    }


def estimator_for(block: Block, problem: Problem) -> Any:
    kind = estimator_class(block.spec, classifies=bool(problem.data.n_classes))
    members = [estimator_for(member, problem) for member in block.active_members]
    offered = {
        "estimators": [(f"member{at}", member) for at, member in enumerate(members)],
        "estimator": members[0] if members else None,
        "final_estimator": block.active_final and estimator_for(block.active_final, problem),
        "categorical_features": problem.data.categorical,
        **_arguments(block, problem),
    }
    taken = inspect.signature(kind).parameters
    return kind(**{name: value for name, value in offered.items() if name in taken})


def _key(block: Block, problem: Problem) -> str:
    inside = (
        [_key(member, problem) for member in block.active_members],
        block.active_final and _key(block.active_final, problem),
    )
    return hashlib.sha1(
        repr((block.kind, sorted(_arguments(block, problem).items()), inside)).encode(),
        usedforsecurity=False,
    ).hexdigest()[:20]


def _paths(block: Block, path: MemberPath = ()) -> dict[MemberPath, str]:
    found = {path: block.uid}
    for step, child in [*enumerate(block.active_members), (FINAL, block.active_final)]:
        found |= _paths(child, (*path, step)) if child else {}
    return found


def recipe_for(block: Block, problem: Problem, titles: dict[str, str] | None = None) -> Recipe:
    members = block.active_members if block.fits_members_apart else []
    name = (titles or {}).get(block.uid) or block.title(problem.task)
    parts = tuple(recipe_for(member, problem, titles) for member in members)
    estimator = estimator_for(block, problem)
    return Recipe(
        key=_key(block, problem),
        name=name,
        estimator=estimator,
        members=parts,
        blocks=_paths(block),
        stops_early=stops_early(estimator),
    )


def with_decision(recipe: Recipe, design: Design, problem: Problem) -> Recipe:
    decision = design.decision
    if not decision.applies or problem.data.n_classes != 2:
        return recipe
    settings: dict[str, Any] = {
        "positive": problem.positive,
        "threshold": None if decision.tuned else decision.threshold,
        "false_alarm_cost": decision.false_alarm_cost,
        "miss_cost": decision.miss_cost,
    }
    key = f"{recipe.key}@{','.join(map(repr, settings.values()))}"
    return Recipe(
        key=key,
        name=recipe.name,
        estimator=Threshold([("model", recipe.estimator)], **settings),
        members=(recipe,),
        blocks={(): recipe.blocks[()]},
        stops_early=recipe.stops_early,
    )
