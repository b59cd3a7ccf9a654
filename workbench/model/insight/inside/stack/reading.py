"""A stack's final model, read member by member."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from workbench.engine.trees.walk import sum_trees
from workbench.evaluation.fits import bytes_in
from workbench.evaluation.metric_spec import Metric
from workbench.evaluation.metrics import METRICS
from workbench.model.insight.inside.stack.inputs import FinalInputs, final_inputs
from workbench.model.insight.inside.stack.leaning import (
    AlikePair,
    Response,
    alike_pairs,
    leaning,
    response,
)
from workbench.model.insight.inside.stack.linear import Formula, formula_of
from workbench.model.insight.inside.subject import Subject
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.runtime.nodes.stack import StackNode

MOST_ROWS = 1_000
FEWEST_ROWS = 40
STORED_BYTES_AT_ONCE = 100 * 2**20  # rows asked × the size of a model that searches its own rows


@dataclass(frozen=True, eq=False, kw_only=True)
class StackMember:
    title: str
    score: float  # its own, held out; NaN if it was not scored alone
    leaning: float
    response: Response


@dataclass(frozen=True, eq=False, kw_only=True)
class StackReading:
    subject: Subject
    inputs: FinalInputs  # a sample of rows
    class_names: list[str]  # those that the stack knows; empty for a number
    output: int  # the position among them of the class on show, or 0
    target_name: str
    metric: Metric
    score: float  # the stack's own, as a member's
    members: list[StackMember]
    passed: dict[str, float]  # the leaning on each column that is passed through, largest first
    formula: Formula | None
    alike: list[AlikePair]
    most_disputed_row: int  # a table row

    @property
    def class_name(self) -> str:
        return self.class_names[self.output] if self.class_names else ""


def has_final_model(subject: Subject) -> bool:
    """A copy whose rows were all of one class has none."""
    return isinstance(subject.node, StackNode)


def inputs_for(subject: Subject, X: Array) -> FinalInputs:
    """By the members as they are fitted. X has the dataset's features."""
    stack = subject.node
    assert isinstance(stack, StackNode)
    X = subject.inputs(X)
    return final_inputs(stack, stack.member_answers(X, sum_trees), X, subject.features)


def _sample(stack: StackNode, n_rows: int) -> Array:
    size = MOST_ROWS
    if any(node.holds_training_rows for node in stack.walk()):
        size = min(size, max(FEWEST_ROWS, STORED_BYTES_AT_ONCE // bytes_in(stack.final)))
    return np.random.default_rng(0).permutation(n_rows)[:size]


def _is_scored(subject: Subject, run: Run | None) -> bool:
    if run is None or subject.copy_in or subject.around:
        return False
    return all(member.block.uid in run.results for member in subject.members)


def _sampled_inputs(subject: Subject, run: Run | None) -> tuple[Array, FinalInputs]:
    """Dataset rows, with held-out answers if there are any: the final model learned from such."""
    stack = subject.node
    assert isinstance(stack, StackNode)
    X = subject.problem.data.X
    if run is None or not _is_scored(subject, run):
        rows = _sample(stack, len(X))
        return rows, inputs_for(subject, X[rows])
    sample = _sample(stack, len(run.rows))
    rows = run.rows[sample]
    answers = [run.results[each.block.uid].as_learned.take(sample) for each in subject.members]
    return rows, final_inputs(stack, answers, X[rows], subject.features)


def _output_of(subject: Subject, class_name: str | None) -> int:
    names = subject.class_names
    problem = subject.problem
    if not names:
        return 0
    if class_name not in names:
        class_name = problem.class_names[problem.positive]
    return names.index(class_name) if class_name in names else 0


def read_stack(
    subject: Subject, run: Run | None, *, metric: str | None, class_name: str | None = None
) -> StackReading:
    """`run` is the subject's, once training has ended. The class is by default the positive."""
    problem = subject.problem
    metric = problem.leading_metric(metric)
    output = _output_of(subject, class_name)
    rows, inputs = _sampled_inputs(subject, run)

    def score_of(each: Subject) -> float:
        result = run.results.get(each.block.uid) if run else None
        return math.nan if result is None else result.scores[metric]

    shares = leaning(inputs).tolist()
    members = [
        StackMember(
            title=member.title,
            score=score_of(member),
            leaning=shares[position],
            response=response(inputs, position, output),
        )
        for position, member in enumerate(subject.members)
    ]
    passed = zip(inputs.passed, shares[len(members) :], strict=True)
    says = np.array([answer.values[:, output] for answer in inputs.answers])
    return StackReading(
        subject=subject,
        inputs=inputs,
        class_names=subject.class_names,
        output=output,
        target_name=problem.learned_name,
        metric=METRICS[metric],
        score=score_of(subject),
        members=members,
        passed=dict(sorted(passed, key=lambda entry: -entry[1])),
        formula=formula_of(inputs, output),
        alike=alike_pairs(inputs.answers),
        most_disputed_row=int(problem.rows[rows[np.ptp(says, axis=0).argmax()]]),
    )
