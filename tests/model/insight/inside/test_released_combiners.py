import pytest

from tests.model.project.released import project_path
from workbench.model.insight.inside.mixture.gate import division_of, mixed_row
from workbench.model.insight.inside.stack.reading import read_stack
from workbench.model.insight.inside.stack.working import stacked_row
from workbench.model.insight.inside.subject import subject_of
from workbench.model.project.project import open_project


def released(name, kind):
    run = open_project(project_path(name)).run
    return run, next(each for each in subject_of(run).walk() if each.block.kind == kind)


def test_a_released_stack_is_worked_through():
    run, stack = released("two-classes", "stacking")
    reading = read_stack(stack, run, metric=None)
    worked = stacked_row(reading, run.problem.rows[:1])
    expected = stack.answer(run.problem.data.X[:1]).values[0, reading.output]
    assert worked.start + worked.adds.sum() + worked.rest == pytest.approx(expected)


def test_a_released_mixture_is_worked_through():
    run, mixture = released("many-classes", "experts")
    mixed = mixed_row(mixture, run.problem.rows[:1])
    assert mixed.adds.sum() == pytest.approx(mixture.answer(run.problem.data.X[:1]).values.max())
    assert sum(each.share_of_rows for each in division_of(mixture).experts) == pytest.approx(1)
