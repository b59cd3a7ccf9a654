"""Which words of a text column raise and lower the answer, by the final model's encoder."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from workbench.engine.core.scope import current
from workbench.evaluation.figures import show_amount
from workbench.features.text.term_matrix import term_matrix
from workbench.model.problem.problem import Problem
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.runtime.encoders.text import TextEncoder
from workbench.runtime.errors import counted
from workbench.runtime.reading.words import (
    BEGINNING_MARK,
    DIGIT_MARK,
    UNSPACED_CHARACTER,
    word_family,
)

MOST_WORDS = 40  # that raise, and as many that lower
DIGITS = re.compile(f"{re.escape(DIGIT_MARK)}+")


class WordScore(NamedTuple):
    """What a score is read as raising: a class's chance, or the number."""

    name: str  # the class's, or the target's
    title: str
    class_position: int | None
    score: int  # among the encoder's
    sign: int = 1


class ListedWord(NamedTuple):
    text: str  # one word, or two
    importance: float  # as a share of the greatest
    table_rows: Array  # the trained rows that hold it
    mean: float  # in those rows: the class's share, or the number's mean


@dataclass(frozen=True, eq=False, kw_only=True)
class WordLists:
    outcome: WordScore
    mean_title: str
    overall_mean: float
    raising: list[ListedWord]  # the most important first
    lowering: list[ListedWord]

    @property
    def short_mean_title(self) -> str:
        return "Mean" if self.outcome.class_position is None else "Share"

    def show_mean(self, mean: float) -> str:
        return show_amount(mean) if self.outcome.class_position is None else f"{mean:.0%}"


def text_encoders(run: Run) -> dict[str, TextEncoder]:
    """By their columns' names."""
    inputs = run.problem.inputs
    return {encoder.name: encoder for encoder in inputs if isinstance(encoder, TextEncoder)}


def word_scores(run: Run) -> list[WordScore]:
    """Of two classes, only the positive one."""
    problem = run.problem
    target = problem.setup.target
    if not problem.class_names:
        return [WordScore(name=target, title=target, class_position=None, score=0)]
    outcomes = [
        WordScore(
            name=name,
            title=f"the chance that {target} is “{name}”",
            class_position=position,
            score=position,
        )
        for position, name in enumerate(problem.class_names)
    ]
    if len(outcomes) > 2:
        return outcomes
    return [outcomes[problem.positive]._replace(score=0, sign=1 if problem.positive else -1)]


def word_lists(run: Run, column: str) -> list[WordLists]:
    """One for each of `word_scores`."""
    problem = run.problem
    encoder = text_encoders(run)[column]
    holders = _Holders(problem, encoder)
    weights = _with_families(encoder)
    return [_lists_for(outcome, weights, holders, problem) for outcome in word_scores(run)]


class _Holders:
    """The trained rows that hold each of an encoder's terms."""

    def __init__(self, problem: Problem, encoder: TextEncoder) -> None:
        column = problem.prepared_table.column(encoder.name)
        codes, text_of_row = np.unique(column.values[problem.rows], return_inverse=True)
        texts = replace(column, values=codes).texts()
        matrix = term_matrix(list(texts), encoder.terms, current().stop.check)
        self.terms = encoder.terms
        self._holds = matrix.holds[text_of_row].tocsc().astype(float)

    def sums(self, by_row: Array) -> Array:
        """For each term, over its rows."""
        return by_row @ self._holds

    def dataset_rows(self, term: int) -> Array:
        start, stop = self._holds.indptr[term : term + 2]
        return self._holds.indices[start:stop]


def _with_families(encoder: TextEncoder) -> Array:
    """A word brings its family's weight too. A beginning is no word, and is left with none."""
    families = ["" if " " in term else word_family(term) for term in encoder.terms]
    positions = encoder.vocabulary.positions_of(families)
    weights = encoder.weights + np.where(positions[:, None] >= 0, encoder.weights[positions], 0)
    weights[[term.endswith(BEGINNING_MARK) for term in encoder.terms]] = 0
    return weights


def _as_written(term: str) -> str:
    words = DIGITS.sub(lambda marks: f"({counted(len(marks[0]), 'digit')})", term).split(" ")
    is_unspaced = all(UNSPACED_CHARACTER.match(word) for word in words)
    return "".join(words) if is_unspaced else " ".join(words)


def _lists_for(
    outcome: WordScore, weights: Array, holders: _Holders, problem: Problem
) -> WordLists:
    data = problem.data
    own_weights = data.weights
    if data.exposure is not None:
        values = data.fit_y
        own_weights = data.fit_weights
        mean_title = problem.learned_name
    elif outcome.class_position is None:
        values = data.y
        mean_title = f"Mean {problem.setup.target}"
    else:
        values = data.y == outcome.class_position
        mean_title = f"Share of “{outcome.name}”"
    row_weights = np.ones(len(values)) if own_weights is None else own_weights
    overall_mean = float(np.average(values, weights=row_weights))
    holding = holders.sums(row_weights)
    means = holders.sums(row_weights * values) / np.where(holding > 0, holding, 1)

    # The standardised coefficient, since a heavy word in five rows matters little.
    shares = np.minimum(holding / row_weights.sum(), 1)
    effects = outcome.sign * weights[:, outcome.score] * np.sqrt(shares * (1 - shares))
    # A term that pulls against its own rows only corrects for others, and alone it would mislead.
    effects[effects * (means - overall_mean) <= 0] = 0
    strongest = np.abs(effects).max(initial=0)

    def word_at(term: int) -> ListedWord:
        return ListedWord(
            text=_as_written(holders.terms[term]),
            importance=float(abs(effects[term]) / strongest),
            table_rows=problem.rows[holders.dataset_rows(term)],
            mean=float(means[term]),
        )

    def highest(signed: Array) -> list[ListedWord]:
        terms = np.argsort(-signed, kind="stable")[:MOST_WORDS]
        return [word_at(term) for term in terms if signed[term] > 0]

    return WordLists(
        outcome=outcome,
        mean_title=mean_title,
        overall_mean=overall_mean,
        raising=highest(effects),
        lowering=highest(-effects),
    )
