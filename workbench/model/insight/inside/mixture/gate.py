"""How a gate shares the rows among its experts, and one row's answer worked through."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from workbench.model.insight.conditions import ConditionWording
from workbench.model.insight.inside.mixture.division import Division, Expert, GateAnswers
from workbench.model.insight.inside.mixture.territory import Territory, territories_of
from workbench.model.insight.inside.one_row import RowAnswer, row_answer
from workbench.model.insight.inside.plane import PlaneChoice
from workbench.model.insight.inside.subject import Subject
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Answer, Array, from_probabilities, in_parts
from workbench.runtime.nodes.experts import ExpertsNode, mix_experts
from workbench.runtime.pipeline import feature_spans

ROWS_FOR_TERRITORY = 5_000
CLEAR_DIFFERENCE = 0.05  # in trust, between a territory and the rest
NEARLY_ALL = 0.95


@dataclass(frozen=True, eq=False, kw_only=True)
class MixedRow:
    """Each array has an entry for each expert, and `adds` sums to `answer.value`."""

    answer: RowAnswer
    trust: Array
    says: Array
    adds: Array


def has_gate(subject: Subject) -> bool:
    """A copy whose rows were all of one class has none."""
    return isinstance(subject.node, ExpertsNode)


def trust_of(subject: Subject, X: Array) -> Answer:
    """As an answer whose classes are the experts."""
    mixture = subject.node
    assert isinstance(mixture, ExpertsNode)

    def part(rows: slice) -> Answer:
        return from_probabilities(mixture.gate.shares(subject.inputs(X[rows])))

    return in_parts(part, len(X), cells_per_row=len(mixture.gate.weights) + X.shape[1])


def gate_answers(subject: Subject, X: Array) -> GateAnswers:
    trust = trust_of(subject, X)
    experts = [expert.answer(X) for expert in subject.members]
    mixture = mix_experts(trust.values, experts)
    return GateAnswers(title=subject.title, trust=trust, experts=experts, mixture=mixture)


def _territory_in_words(territories: list[Territory], wording: ConditionWording) -> str:
    if not territories or territories[0].inside - territories[0].outside < CLEAR_DIFFERENCE:
        return "About the same everywhere"
    best = territories[0]
    return f"{wording.phrase(best.condition).text}: {best.inside:.0%}, elsewhere {best.outside:.0%}"


def _most_dividing(problem: Problem, by_expert: list[list[Territory]]) -> list[str]:
    """The columns that tell anything of the trust, the most telling first."""
    by_feature = np.zeros(len(problem.data.features))
    for territories in by_expert:
        for territory in territories:
            by_feature[territory.condition.feature] += territory.contrast
    spans = feature_spans(problem.inputs)
    contrasts = {name: by_feature[span].max() for name, span in spans.items()}
    return sorted(filter(contrasts.get, contrasts), key=lambda name: -contrasts[name])


def _dividing_columns(
    problem: Problem, X: Array, trust: Array, by_expert: list[list[Territory]]
) -> PlaneChoice | None:
    """A number is drawn against one column. Classes get the one that adds most to it, too."""
    ranked = _most_dividing(problem, by_expert)
    if not ranked or (problem.data.n_classes and len(problem.inputs) <= 2):
        return None
    if not problem.data.n_classes:
        return PlaneChoice(ranked[0], None)
    features = problem.data.features
    explained = feature_spans(problem.inputs)[ranked[0]]
    conditions = [each.condition for territories in by_expert for each in territories]
    sides = [
        condition.passes(X[:, condition.feature])
        for condition in conditions
        if explained.start <= condition.feature < explained.stop
    ]
    design = np.column_stack([np.ones(len(X)), *sides])
    left_over = trust - design @ np.linalg.lstsq(design, trust, rcond=None)[0]
    further = _most_dividing(problem, [territories_of(own, X, features) for own in left_over.T])
    return PlaneChoice(ranked[0], next((name for name in further if name != ranked[0]), None))


def _remark(experts: list[Expert], trust: Array) -> str:
    first = max(experts, key=lambda expert: expert.mean_trust)
    if first.mean_trust >= NEARLY_ALL:
        return f"{first.title} has nearly all the trust, so the others add little."
    if trust.std(axis=0).max() < CLEAR_DIFFERENCE / 2:
        return "The trust hardly changes from row to row, so this is close to a weighted vote."
    return ""


def division_of(subject: Subject) -> Division:
    problem = subject.problem
    trust = trust_of(subject, problem.data.X)
    wording = ConditionWording(problem)
    sample = np.random.default_rng(0).permutation(len(problem.rows))[:ROWS_FOR_TERRITORY]
    X = problem.data.X[sample]
    territories = [territories_of(own, X, problem.data.features) for own in trust.values[sample].T]
    experts = []
    for position, member in enumerate(subject.members):
        leads = trust.predictions == position
        expert = Expert(
            title=member.title,
            rows=problem.rows[leads],
            share_of_rows=float(leads.mean()),
            mean_trust=float(trust.values[:, position].mean()),
            territory=_territory_in_words(territories[position], wording),
        )
        experts.append(expert)
    return Division(
        experts=experts,
        leaders=trust.predictions,
        remark=_remark(experts, trust.values),
        columns=_dividing_columns(problem, X, trust.values[sample], territories),
    )


def mixed_row(subject: Subject, rows: Array) -> MixedRow | None:
    """Of the first of these table rows that is in the dataset."""
    answer = row_answer(subject, rows)
    if answer is None:
        return None
    trust = trust_of(subject, answer.X).values[0]
    says = np.array([each.answer(answer.X).values[0, answer.output] for each in subject.members])
    return MixedRow(answer=answer, trust=trust, says=says, adds=trust * says)
