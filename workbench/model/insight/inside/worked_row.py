"""One row through a vote: what each member answers, and what every rule makes of that."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.engine.combining.combiners.voting_rule import VotingRule
from workbench.engine.trees.walk import sum_trees
from workbench.model.insight.inside.one_row import truth_verb
from workbench.model.insight.inside.rule_working import Working, Written
from workbench.model.insight.inside.subject import Subject
from workbench.model.problem.classes import class_position
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import ABSTAIN, Answer, Array
from workbench.runtime.figures import show_number
from workbench.runtime.nodes.vote import VoteNode
from workbench.runtime.pipeline import fill_pairs
from workbench.runtime.rules import RULES, Ballot, borda_points

NO_ANSWER = "no answer"
SHORTEST_NAME = 10
CLASSES_WORKED = 2  # the winner, and its nearest rival


@dataclass(frozen=True, kw_only=True)
class WordedAnswer:
    """What a member or a rule answers."""

    text: str
    full_text: str  # with a long class name uncut, for a copy
    is_wrong: bool  # never for a number, or where the truth is not known


@dataclass(frozen=True, kw_only=True)
class MemberAnswer:
    title: str
    verdict: WordedAnswer
    chance: float | None  # of `WorkedRow.class_shown`
    points: str  # Borda's, for each class, the most first


@dataclass(frozen=True, kw_only=True)
class RuleAnswer:
    rule: str
    verdict: WordedAnswer
    working: Written


@dataclass(frozen=True, kw_only=True)
class WorkedRow:
    row: int  # of the table
    sentence: str
    class_shown: str  # empty for a number
    class_position: int  # of that class among all of the target's, which decides its colour
    members: list[MemberAnswer]
    rules: list[RuleAnswer]  # the one in use first


def _features_of_row(problem: Problem, row: int) -> Array:
    """As scoring would give them, so it need not be a row that was trained on."""
    rows = np.array([row])
    by_input = [encoder.encode(problem.input_values(encoder, rows)) for encoder in problem.inputs]
    X = np.column_stack([vector for vectors in by_input for vector in vectors])
    fill_pairs(X, problem.inputs, problem.paired_values(rows))
    return X


def short_names(names: Sequence[str]) -> list[str]:
    """Cut as short as still tells them all apart, to leave room for the arithmetic."""
    for length in range(SHORTEST_NAME, max(map(len, names), default=0)):
        short = [
            name if len(name) <= length + 1 else f"{name[:length].rstrip()}…" for name in names
        ]
        if len(set(short)) == len(names):
            return short
    return list(names)


class _Row:
    """Classes are counted as the vote's node counts them."""

    def __init__(self, vote: Subject, node: VoteNode, row: int) -> None:
        problem = vote.problem
        self._vote = vote
        self._node = node
        self._row = row
        names = short_names(problem.class_names)
        self._names = [names[position] for position in vote.known_classes]
        self._answers = node.member_answers(vote.inputs(_features_of_row(problem, row)), sum_trees)
        targets = problem.data.fit_y[problem.rows == row]
        self._truth: str | None = None
        if len(targets):
            self._truth = names[targets[0]] if names else show_number(targets[0], digits=6)
        self._positive = self._positive_class()

    def _positive_class(self) -> int:
        problem = self._vote.problem
        if self._node.positive is not None:
            return self._node.positive
        if problem.data.n_classes != 2:
            return 1
        label = self._vote.block.params.get("pos_label")
        return problem.positive if label is None else class_position(problem.class_names, label)

    def worked(self) -> WorkedRow:
        node = self._node
        others = [name for name, rule in RULES.items() if rule.suits(node.n_classes)]
        rules = [self._rule_answer(name) for name in dict.fromkeys([node.rule, *others])]
        shown = self._class_shown()
        members = self._member_answers(shown)
        return WorkedRow(
            row=self._row,
            sentence=self._sentence(members, rules),
            class_shown="" if shown is None else self._names[shown],
            class_position=0 if shown is None else int(self._vote.known_classes[shown]),
            members=members,
            rules=rules,
        )

    def _class_shown(self) -> int | None:
        """Of two, the positive one. Of more, the true one, or else the likeliest."""
        if len(self._names) == 2:
            return self._positive
        if self._truth in self._names:
            return self._names.index(self._truth)
        total = np.sum([answer.values[0] for answer in self._answers], axis=0)
        return int(total.argmax()) if self._names else None

    def _verdict(self, answer: Answer) -> WordedAnswer:
        prediction = answer.predictions[0]
        if answer.labels is None:
            number = show_number(prediction)
            return WordedAnswer(text=number, full_text=number, is_wrong=False)
        if prediction == ABSTAIN:
            return WordedAnswer(text=NO_ANSWER, full_text=NO_ANSWER, is_wrong=False)
        name = self._names[prediction]
        full_name = self._vote.class_names[prediction]
        return WordedAnswer(
            text=name, full_text=full_name, is_wrong=self._truth not in (None, name)
        )

    def _member_answers(self, shown: int | None) -> list[MemberAnswer]:
        points = borda_points(Ballot(self._node, self._answers, None).scores())[:, :, 0]
        return [
            MemberAnswer(
                title=member.title,
                verdict=self._verdict(answer),
                chance=None if shown is None else float(answer.values[0, shown]),
                points=self._points_in_words(own_points),
            )
            for member, answer, own_points in zip(
                self._vote.members, self._answers, points, strict=True
            )
        ]

    def _points_in_words(self, points: Array) -> str:
        order = np.argsort(-points, kind="stable")[: len(self._names)]
        return ", ".join(f"{self._names[position]} {points[position]:.0f}" for position in order)

    def _node_under(self, name: str) -> VoteNode:
        node = self._node
        if name == node.rule:
            return node
        params = self._vote.block.params
        k = params.get("k")
        rule = VotingRule(
            name=name,
            n_classes=node.n_classes,
            positive=self._positive,
            k=min(k, len(self._answers)) if k else None,
            fallback=params.get("fallback", False),
        )
        if self._vote.block.has_automatic_weights and not rule.is_mean:
            return rule.to_node(np.ones(len(node.weights)))
        return rule.to_node(node.weights)

    def _rule_answer(self, name: str) -> RuleAnswer:
        ballot = Ballot(self._node_under(name), self._answers, None)
        answer = RULES[name].apply(ballot)
        classes = np.argsort(-answer.values[0], kind="stable")[:CLASSES_WORKED].tolist()
        if len(self._names) == 2:
            classes = [self._positive, 1 - self._positive]
        working = Working(ballot, self._names, classes).written()
        vote = self._vote
        is_in_use = name == self._node.rule
        if not is_in_use:  # the calibration was learned for the rule in use
            vote = replace(vote, calibration=None)
        # Choosing a rule that reads labels drops the threshold.
        if is_in_use or RULES[name].reads != "labels":
            answer = vote.decided(answer)
            if note := self._decision_note(vote, answer):
                working = working.noting(note)
        return RuleAnswer(rule=name, verdict=self._verdict(answer), working=working)

    def _decision_note(self, vote: Subject, answer: Answer) -> str:
        steps = []
        if vote.calibration is not None:
            steps.append("calibrated")
        if vote.threshold is not None:
            steps.append(f"threshold {vote.threshold.threshold:.2f}")
        if not steps:
            return ""
        chances = vote.calibrated(answer).values[0]
        shown = self._positive if len(self._names) == 2 else chances.argmax()
        return ", ".join([*steps, f"{self._names[shown]} {chances[shown]:.2f}"])

    def _sentence(self, members: Sequence[MemberAnswer], rules: Sequence[RuleAnswer]) -> str:
        row = f"Row {self._row + 1:,}"
        answer = rules[0].verdict.text
        if self._truth is None:
            return f"{row} was not trained on. The vote gives {answer}."
        if not self._names:
            verb = truth_verb(self._vote.problem, plain="is really")
            return f"{row} {verb} {self._truth}. The vote gives {answer}."
        right = sum(member.verdict.text == self._truth for member in members)
        rules_right = sum(rule.verdict.text == self._truth for rule in rules)
        outcome = "is right" if answer == self._truth else "is wrong"
        if answer == NO_ANSWER:
            outcome = "gives no answer"
        return (
            f"{row} is “{self._truth}”. That is the answer of {right} of {len(members)} members "
            f"and {rules_right} of {len(rules)} rules. The vote {outcome}."
        )


def worked_row(vote: Subject, row: int) -> WorkedRow:
    """By the fit on show, and under its weights. `row` is any row of the table."""
    assert isinstance(vote.node, VoteNode)
    return _Row(vote, vote.node, row).worked()
