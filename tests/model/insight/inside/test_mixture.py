import numpy as np
import pandas as pd
import pytest

from tests.making import LINEAR, TREE, block, mixed_frame, train
from workbench.engine.trees.walk import answer_compiled
from workbench.model.insight.inside.mixture.gate import division_of, gate_answers, mixed_row
from workbench.model.insight.inside.mixture.territory import territories_of
from workbench.model.insight.inside.subject import subject_of
from workbench.runtime.encoders.encoder import Feature

MIXTURE = block("experts", LINEAR, TREE, alpha=0.1)


def test_two_lines_divide_a_valley_along_the_column_that_matters():
    draws = np.random.default_rng(0)
    x = np.linspace(-1, 1, 200).round(3)
    y = np.abs(x) + draws.normal(0, 0.02, 200).round(3)
    frame = pd.DataFrame({"noise": draws.normal(size=200).round(2), "x": x, "y": y})
    run = train(frame, block("experts", LINEAR, LINEAR, specialise=True))
    division = division_of(subject_of(run))
    (left,) = set(division.leaders[x < -0.2])
    (right,) = set(division.leaders[x > 0.2])
    assert left != right
    assert division.columns[:2] == ("x", None)
    assert division.experts[left].share_of_rows == pytest.approx(0.5, abs=0.1)
    assert division.experts[left].territory.startswith("x is")
    assert division.remark == ""


@pytest.mark.parametrize("classes", [0, 2, 4])
def test_a_rows_parts_add_up_to_the_mixtures_answer(classes):
    run = train(mixed_frame(classes=classes), MIXTURE, excluded=(0, 5))
    X = run.problem.data.X
    expected = answer_compiled(run.model, X).values
    subject = subject_of(run)
    mixed = mixed_row(subject, np.array([5, 9]))
    assert mixed.answer.row == 9
    assert mixed.trust.sum() == pytest.approx(1)
    assert mixed.adds.sum() == pytest.approx(expected[7, mixed.answer.output])
    assert gate_answers(subject, X).mixture.values == pytest.approx(expected)
    rows = np.concatenate([expert.rows for expert in division_of(subject).experts])
    assert sorted(rows) == run.problem.rows.tolist()
    assert mixed_row(subject, np.array([0])) is None


def test_a_mixture_in_a_bag_reads_only_the_bags_columns():
    design = block("bagging", MIXTURE, n_estimators=2, max_features=0.5)
    run = train(mixed_frame(), design)
    subject = subject_of(run, run.root.members[0].uid)
    X = run.problem.data.X
    expected = answer_compiled(run.model.members[0], X).values
    assert gate_answers(subject, X).mixture.values == pytest.approx(expected)


def test_a_gate_that_is_smoothed_flat_is_called_a_vote():
    run = train(mixed_frame(), block("experts", LINEAR, LINEAR, alpha=10_000))
    assert "weighted vote" in division_of(subject_of(run)).remark


NUMBERS = np.arange(100.0)
WITH_GAPS = np.where(NUMBERS < 30, np.nan, NUMBERS)


@pytest.mark.parametrize(
    ("values", "levels", "trusted"),
    [
        (NUMBERS, None, (NUMBERS >= 40) & (NUMBERS < 60)),
        (NUMBERS, None, NUMBERS >= 75),
        (WITH_GAPS, None, NUMBERS < 30),
        (NUMBERS % 4, tuple("abcd"), NUMBERS % 2 == 1),
        (WITH_GAPS % 3, tuple("abc"), (NUMBERS < 30) | (NUMBERS % 3 == 0)),
    ],
)
def test_a_planted_territory_is_found(values, levels, trusted):
    noise = np.random.default_rng(0).normal(size=100)
    X = np.column_stack([noise, np.ones(100), values])
    features = [Feature("noise"), Feature("steady"), Feature("planted", levels=levels)]
    best = territories_of(np.where(trusted, 0.9, 0.2), X, features)[0]
    assert best.condition.feature == 2
    assert np.array_equal(best.condition.passes(values), trusted)
    assert (best.inside, best.outside) == pytest.approx((0.9, 0.2))
