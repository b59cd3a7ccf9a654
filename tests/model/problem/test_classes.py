import pandas as pd
import pytest

from tests.making import problem_of


def problem_with(labels, **setup):
    return problem_of(pd.DataFrame({"x": range(len(labels)), "y": labels}), **setup)


@pytest.mark.parametrize(
    ("labels", "chosen", "positive"),
    [
        (["yes", "yes", "no"], None, "yes"),
        (["left", "stayed", "stayed"], None, "left"),
        (["left", "stayed"], None, "stayed"),
        (["yes", "no"], "NO", "no"),
    ],
)
def test_the_positive_class_is_chosen_or_named_so_or_the_rarest(labels, chosen, positive):
    problem = problem_with(labels * 10, positive=chosen)
    assert problem.class_names[problem.positive] == positive


@pytest.mark.parametrize(("rows", "is_rare"), [(5, True), (6, False)])
def test_a_rare_class_is_named(rows, is_rare):
    problem = problem_with(["usual", "common"] * 20 + ["odd"] * rows)
    assert any(f"'odd' ({rows} rows)" in notice for notice in problem.notices) == is_rare


@pytest.mark.parametrize(("label", "is_named"), [("NA", True), ("?", True), ("None", False)])
def test_a_class_that_may_mean_unknown_is_named(label, is_named):
    problem = problem_with(["male", "female", label] * 10)
    assert label in problem.class_names
    assert any(f"'{label}' (10 rows)" in notice for notice in problem.notices) == is_named
