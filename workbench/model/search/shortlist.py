"""The trials that auto-build may still choose from, and the best vote of them so far."""

from __future__ import annotations

import time
from typing import NamedTuple

import numpy as np

from workbench.evaluation.events import Listener, Selection, Tried
from workbench.evaluation.fits import bytes_in
from workbench.evaluation.results import Result, scored_rows
from workbench.evaluation.selection import (
    FIRST_MODELS,
    MOST_MEMBERS,
    cross_picked,
    cross_selected,
    loss_metric,
    merits_by_part,
    select_weights,
    weighted,
)
from workbench.model.search.search import Search, Trial
from workbench.model.training.metric_choice import mixing_metric
from workbench.runtime.answer import Answer, Array

MOST_KEPT = 2 * MOST_MEMBERS
CHOOSING_SHARE = 0.06  # of the time; where choosing is slow, it waits for several trials
EXPORT_BYTES = 23_000_000  # leaves room under 25 MB for the runtime's source and the steps
GROWTH = 1.3  # of a model on all rows against one on a fold


class _Entry(NamedTuple):
    number: int  # in the order of trying
    trial: Trial
    merits: Array  # on each part of the held-out rows


class Shortlist:
    """Not safe in threads. It tells `on_event` of each trial, once it has chosen anew."""

    def __init__(self, search: Search, on_event: Listener, metric: str) -> None:
        self._search = search
        self._problem = search.problem
        self._on_event = on_event
        self._metric = metric
        self._mixed_for = mixing_metric(self._problem)
        self._loss_metric = loss_metric(self._problem.data, self._mixed_for)
        self._entries: list[_Entry] = []
        self._unannounced: list[_Entry] = []
        self._losses: list[float] = []  # of every trial
        self._weights: dict[int, float] = {}  # by number, of those in the vote
        self._selection: Selection | None = None
        self._seconds_choosing = 0.0
        encoders = self._problem.inputs
        self.model_bytes = max(EXPORT_BYTES / 4, EXPORT_BYTES - bytes_in(encoders))
        self.seconds_to_choose = 0.0
        self.result: Result | None = None  # of the vote, allowing for the choice
        self.vote: Answer | None = None  # on the held-out rows, as blocks learn the target

    @property
    def n_tried(self) -> int:
        return len(self._losses)

    @property
    def chosen(self) -> list[tuple[Trial, float]]:
        """The trials that have a weight, heaviest first."""
        pairs = [(entry.trial, self._weights.get(entry.number, 0.0)) for entry in self._entries]
        return sorted((pair for pair in pairs if pair[1]), key=lambda pair: -pair[1])

    @property
    def possible_members(self) -> list[Trial]:
        chosen = [trial for trial, _ in self.chosen]
        return chosen + [entry.trial for entry in self._unannounced]

    def add(self, trial: Trial) -> None:
        problem = self._problem
        merits = merits_by_part(
            trial.result.answer, self._metric, problem.data, trial.folds, problem.positive
        )
        entry = _Entry(number=self.n_tried, trial=trial, merits=merits)
        self._losses.append(trial.result.scores[self._loss_metric])
        self._entries.append(entry)
        self._unannounced.append(entry)
        if self._seconds_choosing <= CHOOSING_SHARE * self._search.budget * self._allowance():
            self.choose()

    def choose(self) -> None:
        if not self._unannounced:
            return
        began = time.monotonic()
        for entry in self._unannounced[:-1]:
            self._announce(entry)
        weights = self._weights_within_size()
        self._weights = {
            entry.number: weight
            for entry, weight in zip(self._entries, weights.tolist(), strict=True)
            if weight
        }
        self._score(weights)
        self._drop_the_weakest()
        self.seconds_to_choose = time.monotonic() - began
        self._seconds_choosing += self.seconds_to_choose
        self._announce(self._unannounced[-1])
        self._unannounced = []

    def _allowance(self) -> float:
        """The share of the time for choosing that may be used by now."""
        return 0.2 + self._search.elapsed / self._search.budget

    @property
    def _answers(self) -> list[Answer]:
        return [entry.trial.result.as_learned for entry in self._entries]

    def _weights_within_size(self) -> Array:
        """While the export would be too large, the member that earns its bytes least is dropped."""
        data = self._problem.data
        rows = scored_rows(data, self._search.folds)
        while True:
            weights = select_weights(
                self._answers,
                data,
                rows,
                positive=self._problem.positive,
                mixed_for=self._mixed_for,
            )
            members = np.flatnonzero(weights)
            models = [self._entries[member].trial.model for member in members]
            if len(self._entries) == 1 or GROWTH * bytes_in(models) <= self.model_bytes:
                return weights
            weight_per_byte = weights[members] / [1 + bytes_in(model) for model in models]
            del self._entries[members[weight_per_byte.argmin()]]

    def _score(self, weights: Array) -> None:
        answers = self._answers
        merits = [entry.merits for entry in self._entries]
        held_out = (self._problem.data, self._search.folds, self._problem.positive)
        vote = weighted(answers, weights, *held_out, mixed_for=self._mixed_for)
        single = cross_picked(answers, merits, *held_out, mixed_for=self._mixed_for)
        self.result = cross_selected(answers, *held_out, mixed_for=self._mixed_for)
        self.vote = vote.as_learned
        self._selection = Selection(
            weights=(),
            loss_metric=self._loss_metric,
            losses=(),
            vote_loss=vote.scores[self._loss_metric],
            vote_score=vote.scores[self._metric],
            single_honest=single.scores[self._metric],
        )

    def _drop_the_weakest(self) -> None:
        """Each holds its folds' models, and makes every choice slower."""
        unused = [entry for entry in self._entries if entry.number not in self._weights]
        unused = [entry for entry in unused if entry.number >= FIRST_MODELS]
        unused.sort(key=lambda entry: entry.trial.result.merit(self._loss_metric))
        dropped = {entry.number for entry in unused[: max(0, len(self._entries) - MOST_KEPT)]}
        self._entries = [entry for entry in self._entries if entry.number not in dropped]

    def _announce(self, entry: _Entry) -> None:
        assert self.result is not None
        assert self._selection is not None
        block = entry.trial.block
        *_, model = block.walk()
        count = entry.number + 1
        selection = self._selection._replace(
            weights=tuple(self._weights.get(number, 0.0) for number in range(count)),
            losses=tuple(self._losses[:count]),
        )
        event = Tried(
            title=block.in_words(self._problem.task),
            metric=self._metric,
            score=entry.trial.result.scores[self._metric],
            best=self.result.scores[self._metric],
            elapsed=self._search.elapsed,
            params=model.params,
            selection=selection,
        )
        self._on_event(event)
