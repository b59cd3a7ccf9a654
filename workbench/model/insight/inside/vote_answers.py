"""A vote's answers beside those of its members."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from workbench.evaluation.diagnostics import disagreement
from workbench.model.insight.inside.dot_means import DotMeans
from workbench.model.insight.inside.plane import Plane
from workbench.model.insight.inside.subject import Subject
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes.vote import VoteNode
from workbench.runtime.rules import RULES, apply_rule

ROWS_FOR_EXAMPLE = 300
ROWS_FOR_MEANS = 1_500


def vote_answer(vote: Subject, X: Array, member_answers: Sequence[Answer]) -> Answer:
    """As `vote.answer(X)`, without asking the members again."""
    node = vote.node
    if not isinstance(node, VoteNode) or node.n_classes != vote.problem.data.n_classes:
        return vote.answer(X)
    return vote.decided(apply_rule(node, member_answers))


def curve_at_dots(vote: Subject, plane: Plane) -> Array | None:
    """Its mean answer for the rows at each place. None where its own curve says as much."""
    if vote.node is None or not plane.is_curve or not plane.held:
        return None
    problem = vote.problem
    rows = np.arange(0, len(problem.rows), 1 + len(problem.rows) // ROWS_FOR_MEANS)
    return DotMeans(plane, rows).curve(vote.answer(problem.as_new_rows(rows)).predictions)


def member_shares(vote: Subject) -> list[float] | None:
    """Each member's part of the say, over all classes. None until that is known."""
    node = vote.node
    if not isinstance(node, VoteNode):
        return None
    weights = np.reshape(node.weights, (len(node.members), -1)).mean(axis=1)
    if not RULES[node.rule].weighted:
        weights = np.sign(weights)
    return list(weights / weights.sum())


def contested_row(vote: Subject) -> Array:
    """A selection of one table row on which the members differ much, to show what a rule is for."""
    problem = vote.problem
    rows = np.arange(0, len(problem.rows), 1 + len(problem.rows) // ROWS_FOR_EXAMPLE)
    X = problem.as_new_rows(rows)
    answers = [member.answer(X) for member in vote.members]
    contest = disagreement(answers)
    if problem.data.n_classes:
        labels = np.array([answer.predictions for answer in answers])
        contest += (labels != labels[0]).any(axis=0)
    return problem.rows[rows[[contest.argmax()]]]
