"""Working out contributions: for a scored file, and for a run's held-out rows."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from workbench.data.reading.progress import Progress, no_progress, stage
from workbench.engine.core.pool import map_parallel, threads
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.dataset import Split
from workbench.model.reasons.background import (
    background_of,
    made_up_rows,
    rank_key,
    stored_background,
)
from workbench.model.reasons.contributions import Contributions
from workbench.model.reasons.game import Game
from workbench.model.reasons.methods import explainer_for
from workbench.model.reasons.players import Players, players_of
from workbench.model.training.fold_models import models_by_fold
from workbench.model.training.run import Run
from workbench.runtime.answer import ABSTAIN, Answer, Array, in_parts
from workbench.runtime.errors import counted
from workbench.runtime.nodes import Node
from workbench.runtime.state import ModelState, TargetColumn

ROWS_AT_ONCE = 256  # on each thread
SAMPLED_ROWS_AT_ONCE = 64
ROUNDING = 1e-9
NO_BACKGROUND = (
    "This model was exported without typical training rows, so its reasons compare each row with "
    "the others in this file. Export it again to compare with the training rows."
)
BORROWED = (
    "This run did not keep every fold's model. The reasons for {} come from the first "
    "fold's, which may have trained on them, and are stretched to add up. Train it again."
)
REFITTED = (
    "The folds' models were too large to save, and came out a little different when fitted again. "
    "Their reasons are stretched to add up. Train it again."
)
REWEIGHED = (
    "A search chose the members and weights for these answers without seeing them. The reasons "
    "are those of its final choice, stretched to add up."
)


def _explained_classes(answer: Answer, target: TargetColumn) -> Array | None:
    if answer.labels is None:
        return None
    if len(target.classes) == 2:
        return np.full(len(answer.labels), target.positive)
    return np.where(answer.labels == ABSTAIN, answer.values.argmax(axis=1), answer.labels)


def _answer(model: Node, X: Array) -> Answer:
    return in_parts(lambda rows: answer_compiled(model, X[rows]), len(X), X.shape[1])


def _nothing_yet(n_rows: int, players: Players, target: TargetColumn) -> Contributions:
    return Contributions(
        target=target,
        names=players.names,
        base=np.zeros(n_rows),
        values=np.zeros((n_rows, len(players.names))),
        classes=np.zeros(n_rows, dtype=np.intp) if target.classes else None,
        is_sampled=False,
    )


class ModelExplainer:
    """An exposure is no reason: the rate is explained, and all multiplied by the row's own."""

    def __init__(
        self, model: Node, background: Array, players: Players, target: TargetColumn
    ) -> None:
        self._model = model
        self._players = players
        self._target = target
        game = Game(background=background, player_of=players.of_feature, n_players=players.count)
        self._explainer = explainer_for(model, game)
        self._has_exposure = model.kind == "exposure"
        if self._has_exposure:
            background = np.column_stack([background, np.ones(len(background))])
        answers = answer_compiled(model, background).values
        self._base = (answers - self._explainer.of_background.sum(axis=2)).mean(axis=0)

    def explain(
        self, X: Array, progress: Progress = no_progress, classes: Array | None = None
    ) -> Contributions:
        """`classes` are explained in place of those that this model would choose."""
        if classes is None and self._target.classes:
            classes = _explained_classes(_answer(self._model, X), self._target)
        outputs = np.zeros(len(X), dtype=np.intp) if classes is None else classes
        found = replace(
            _nothing_yet(len(X), self._players, self._target),
            base=self._base[outputs],
            classes=classes,
            is_sampled=self._explainer.is_sampled,
        )

        def fill(rows: slice) -> None:
            shares = self._explainer.shares(X[rows, : len(self._players.of_feature)])
            chosen = shares[np.arange(len(shares)), outputs[rows]]
            found.values[rows] = self._players.by_input(chosen)
            if self._has_exposure:
                found.values[rows] *= X[rows, -1:]
                found.base[rows] *= X[rows, -1]
            found.values[rows] += 0.0  # no file should show −0

        size = SAMPLED_ROWS_AT_ONCE if found.is_sampled else ROWS_AT_ONCE
        parts = [slice(start, start + size) for start in range(0, len(X), size)]
        at_once = 2 * threads()
        for start in range(0, len(parts), at_once):
            progress(start / len(parts))
            map_parallel(fill, parts[start : start + at_once])
        progress(1.0)
        return found


def contributions_of(
    state: ModelState, X: Array, progress: Progress = no_progress, *, rows: Array | None = None
) -> Contributions:
    """For `rows` of a file's matrix, or for all. `progress` is called on the caller's thread."""
    players = players_of(state.pipeline.inputs)
    background = stored_background(state.training_summary, len(players.of_feature))
    explained = X if rows is None else X[rows]
    if not len(explained):
        return _nothing_yet(0, players, state.target)
    notices: tuple[str, ...] = ()
    if background is None:
        key = rank_key(_answer(state.model, X))
        background = made_up_rows(X, np.arange(len(X)), key, players)
        notices = (NO_BACKGROUND,)
    explainer = ModelExplainer(state.model, background, players, state.target)
    return replace(explainer.explain(explained, progress), notices=notices)


def explainer_in(run: Run, model: Node, split: Split) -> ModelExplainer:
    """For one of a run's models, which was fitted on `split`."""
    problem = run.problem
    background = background_of(run, split)
    return ModelExplainer(model, background, players_of(problem.inputs), problem.target_column)


def held_out_contributions(
    run: Run, positions: Array, progress: Progress = no_progress
) -> Contributions:
    """For those rows of `run.result.answer`, each by the model that gave that answer."""
    data = run.problem.data
    target = run.problem.target_column
    answer = run.result.answer.take(positions)
    classes = _explained_classes(answer, target)
    found = _nothing_yet(len(positions), players_of(run.problem.inputs), target)
    found = replace(found, classes=classes)
    rows = run.rows[positions]
    models = models_by_fold(run, np.unique(data.fold[rows]).tolist())
    is_kept = np.isin(data.fold[rows], list(models))
    judges = np.where(is_kept, data.fold[rows], run.folds[0])

    n_done = 0
    for fold in np.unique(judges).tolist():
        own = np.flatnonzero(judges == fold)
        split = data.outer(fold)
        X = data.with_exposure(data.for_split(split).X[rows[own]], rows[own])
        own_progress = stage(progress, start=n_done / len(rows), end=(n_done + len(X)) / len(rows))
        explainer = explainer_in(run, models[fold], split)
        part = explainer.explain(X, own_progress, None if classes is None else classes[own])
        found.base[own] = part.base
        found.values[own] = part.values
        found = replace(found, is_sampled=found.is_sampled or part.is_sampled)
        n_done += len(X)
    return _made_to_sum(found, answer, why=_why_stretched(run, n_borrowed=int((~is_kept).sum())))


def _why_stretched(run: Run, *, n_borrowed: int) -> str:
    if n_borrowed:
        return BORROWED.format(counted(n_borrowed, "row"))
    return REWEIGHED if run.fold_models or run.design.searched else REFITTED


def _made_to_sum(found: Contributions, answer: Answer, *, why: str) -> Contributions:
    """Where the very model that answered is gone, the gap is shared out by each part's size."""
    outputs = 0 if found.classes is None else found.classes
    gaps = answer.values[np.arange(len(found.base)), outputs] - found.totals
    sizes = np.abs(found.values)
    whole = sizes.sum(axis=1)
    gaps[np.abs(gaps) <= ROUNDING * (np.abs(found.base) + whole)] = 0
    if not gaps.any():
        return found
    per_size = np.divide(gaps, whole, out=np.zeros_like(gaps), where=whole > 0)
    return replace(
        found,
        base=found.base + np.where(whole > 0, 0, gaps),
        values=found.values + sizes * per_size[:, None],
        notices=(why,),
    )
