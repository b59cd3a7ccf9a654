"""From blocks to estimators and combiners, and to the recipes that the plan of fits works with."""

from __future__ import annotations

import hashlib
import inspect
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from workbench.engine.combining.combiners.calibration import CalibrationCombiner
from workbench.engine.combining.combiners.experts import ExpertsCombiner
from workbench.engine.combining.combiners.protocol import Combiner
from workbench.engine.combining.combiners.stack import StackCombiner
from workbench.engine.combining.combiners.threshold import ThresholdCombiner
from workbench.engine.combining.combiners.vote import VoteCombiner
from workbench.engine.combining.combiners.voting_rule import VotingRule
from workbench.engine.combining.combiners.weights_for_loss import WeightsForLoss
from workbench.engine.core.early_stopping import stops_early
from workbench.engine.core.scope import FINAL
from workbench.evaluation.fits import MemberPath
from workbench.evaluation.metric_loss import MetricLoss
from workbench.evaluation.recipe import CombinerRecipe, EstimatorRecipe, Recipe
from workbench.model.design.blocks.loading import estimator_class
from workbench.model.design.design import Block, Design
from workbench.model.design.directions import by_feature, own_directions, takes_directions
from workbench.model.design.losses import loss_for
from workbench.model.problem.classes import class_position
from workbench.model.problem.directions import RISING
from workbench.model.problem.problem import Problem
from workbench.model.training.metric_choice import threshold_metric, vote_metric
from workbench.model.training.target_units import aims_at_quantile
from workbench.runtime.rules import RULES

KEY_LENGTH = 20
Signs = tuple[int, ...]  # a direction for each column of a matrix


def recipe_for(block: Block, problem: Problem, titles: Mapping[str, str] | None = None) -> Recipe:
    """`titles` are the blocks' names in the design, by id, where they differ from their own."""
    titles = titles or {}

    def title(named: Block) -> str:
        return titles.get(named.uid) or named.title(problem.task)

    if not block.fits_members_apart:
        estimator = estimator_for(block, problem)
        return EstimatorRecipe(
            key=_key(block, problem),
            name=title(block),
            blocks=_ids_by_path(block),
            estimator=estimator,
            stops_early=stops_early(estimator),
        )

    final = block.active_final
    name = title(block)
    if final is not None:
        name = f"{title(final)}, the final model of {name},"
    return CombinerRecipe(
        key=_key(block, problem),
        name=name,
        blocks=_ids_by_path(block),
        members=tuple(recipe_for(member, problem, titles) for member in block.active_members),
        combiner=COMBINERS[block.kind](block, problem),
        spares_folds=block.has_automatic_weights,
        stops_early=final is not None and stops_early(estimator_for(final, problem)),
    )


def with_decision(recipe: Recipe, design: Design, problem: Problem) -> Recipe:
    """The recipe under the design's calibration and then its threshold, where those apply."""
    return _with_threshold(_with_calibration(recipe, design, problem), design, problem)


def _with_calibration(recipe: Recipe, design: Design, problem: Problem) -> Recipe:
    if not design.decision.calibrated or not problem.data.n_classes:
        return recipe
    inner = recipe.combiner if isinstance(recipe, CombinerRecipe) else None
    counts_votes = isinstance(inner, VoteCombiner) and RULES[inner.rule.name].reads == "labels"
    return CombinerRecipe(
        key=f"{recipe.key}@calibrated",
        name=design.titles(problem.task)[recipe.block],
        blocks={(): recipe.block},
        members=(recipe,),
        combiner=CalibrationCombiner(keeps_labels=counts_votes),
    )


def _with_threshold(recipe: Recipe, design: Design, problem: Problem) -> Recipe:
    decision = design.decision
    if not decision.applies or problem.data.n_classes != 2:
        return recipe
    threshold = ThresholdCombiner(
        positive=problem.positive,
        threshold=None if decision.tuned else decision.threshold,
        false_alarm_cost=decision.false_alarm_cost,
        miss_cost=decision.miss_cost,
        metric=threshold_metric(decision, problem),
    )
    fields = asdict(threshold)
    if threshold.metric is None:
        del fields["metric"]  # as in the keys that projects hold
    settings = ",".join(repr(value) for value in fields.values())
    return CombinerRecipe(
        key=f"{recipe.key}@{settings}",
        name=design.titles(problem.task)[recipe.block],
        blocks={(): recipe.block},
        members=(recipe,),
        combiner=threshold,
    )


def estimator_for(block: Block, problem: Problem, directions: Signs | None = None) -> BaseEstimator:
    """A setting that the block's estimator does not take is a TypeError.

    `directions` are those of the columns that it sees, if these are not the problem's.
    """
    if block.has_automatic_weights:
        block = block.as_one_piece()
    estimator = estimator_class(block.spec, classifies=bool(problem.data.n_classes))
    arguments = _settings(block, problem, directions)
    arguments |= _inner_estimators(block, problem, directions)
    # These are no settings of the block: each estimator asks for them or has no use for them.
    parameters = inspect.signature(estimator).parameters
    if "random_state" in parameters:
        arguments["random_state"] = _seed(block, problem)
    if "categorical_features" in parameters:
        arguments["categorical_features"] = problem.data.categorical
    if "weighs_rows" in parameters:
        arguments["weighs_rows"] = problem.data.fit_weights is not None
    return estimator(**arguments)


def _inner_estimators(block: Block, problem: Problem, directions: Signs | None) -> dict[str, Any]:
    blocks = block.active_members
    if block.kind == "bagging" and not blocks and problem.directions:
        blocks = [Block("tree")]  # its default member, which must be told them too
    if block.kind == "derived_features" and not blocks:
        blocks = [Block("gradient_boosting", seed=block.seed)]
    members = [estimator_for(member, problem, directions) for member in blocks]
    arguments: dict[str, Any] = {}
    if block.takes_many:
        names = [f"member{position}" for position in range(len(members))]
        arguments["estimators"] = list(zip(names, members, strict=True))
    elif members:
        arguments["estimator"] = members[0]
    if block.spec.final is not None:
        arguments["final_estimator"] = _final_estimator(block, problem, directions)
    return arguments


def _final_estimator(
    stack: Block, problem: Problem, directions: Signs | None = None
) -> BaseEstimator | None:
    """To keep the order that its members do, a stack's final model must rise with each of them."""
    final = stack.active_final
    if not problem.directions:
        return None if final is None else estimator_for(final, problem)
    passed: Signs = ()
    if stack.settings(problem.task)["passthrough"]:
        passed = directions or by_feature(problem.directions, problem)
    answers = (RISING,) * len(stack.active_members)
    return estimator_for(final or Block("linear"), problem, passed + answers)


def _vote(block: Block, problem: Problem) -> Combiner:
    options = _settings(block, problem)
    weights = options.pop("weights")
    options.pop("is_automatic", None)
    name = options.pop("rule")
    positive = options.pop("pos_label", problem.positive)
    rule = VotingRule(name=name, n_classes=problem.data.n_classes, positive=positive, **options)
    return VoteCombiner(
        rule=rule,
        n_members=len(block.active_members),
        weights=weights,
        is_automatic=block.has_automatic_weights,
    )


def _gate(block: Block, problem: Problem) -> Combiner:
    options = _settings(block, problem)
    del options["specialise"]  # off, or the block would be fitted in one piece
    return ExpertsCombiner(categorical=problem.data.categorical, **options)


def _stack(block: Block, problem: Problem) -> Combiner:
    final_estimator = _final_estimator(block, problem)
    return StackCombiner(final_estimator=final_estimator, **_settings(block, problem))


COMBINERS = {"voting": _vote, "experts": _gate, "stacking": _stack}


def _settings(block: Block, problem: Problem, directions: Signs | None = None) -> dict[str, Any]:
    """The block's settings as the engine takes them. Within a dataset, a class is its position."""
    settings = block.settings(problem.task)
    settings.pop("monotonic_cst", None)
    if takes_directions(block):
        by_column = {**own_directions(block, problem), **problem.directions}
        if signs := directions or by_feature(by_column, problem):
            settings["monotonic_cst"] = signs
    if loss := loss_for(block, problem):
        settings["loss"] = loss
    if isinstance(settings.get("class_weight"), dict):
        settings["class_weight"] = {
            class_position(problem.class_names, label): weight
            for label, weight in settings["class_weight"].items()
        }
    if settings.get("pos_label") is not None:
        settings["pos_label"] = class_position(problem.class_names, settings["pos_label"])
    elif "pos_label" in settings:
        settings["pos_label"] = problem.positive
    if block.kind == "voting" and settings["weights"] == "manual":
        settings["weights"] = _manual_weights(block)
    if block.has_automatic_weights:
        # Under every rule, so that the inner fits are there and a change of rule refits nothing.
        settings |= {"weights": "greedy", "is_automatic": True}
    if metric := vote_metric(block, problem):
        metric_loss = MetricLoss(
            metric=metric,
            positive=problem.positive,
            log_shift=problem.data.log_shift,
            is_quantile=aims_at_quantile(block),
        )
        settings["weights"] = WeightsForLoss(metric_loss, is_greedy=settings["weights"] == "greedy")
    return settings


def _manual_weights(vote: Block) -> list[Any]:
    """A number for each member or, if any member has one per class, a row for each."""
    weights = [member.weight for member in vote.active_members]
    width = max(len(weight) for weight in weights)
    table = np.array([np.broadcast_to(weight, width) for weight in weights])
    return table.tolist() if width > 1 else table[:, 0].tolist()


def _seed(block: Block, problem: Problem) -> int:
    checksum = zlib.crc32(f"{problem.setup.seed}:{block.seed}".encode())
    return checksum >> 1  # libraries take seeds of 31 bits


def _key(block: Block, problem: Problem) -> str:
    """A digest of all that decides the block's fits. Projects store their fits under it."""
    settings = _settings(block, problem) | {"random_state": _seed(block, problem)}
    member_keys = [_key(member, problem) for member in block.active_members]
    final_key = None if block.active_final is None else _key(block.active_final, problem)
    description = repr((block.kind, sorted(settings.items()), (member_keys, final_key)))
    digest = hashlib.sha1(description.encode(), usedforsecurity=False)
    return digest.hexdigest()[:KEY_LENGTH]


def _ids_by_path(block: Block, path: MemberPath = ()) -> dict[MemberPath, str]:
    ids = {path: block.uid}
    for position, member in enumerate(block.active_members):
        ids |= _ids_by_path(member, (*path, position))
    if block.active_final is not None:
        ids |= _ids_by_path(block.active_final, (*path, FINAL))
    return ids
