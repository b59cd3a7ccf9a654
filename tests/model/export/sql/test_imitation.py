from dataclasses import replace

import numpy as np
import pytest

from tests.making import LINEAR, TREE, block, coin_flips, mixed_frame, train
from tests.model.export.sql.comparing import assert_same_answers, matrix, scored
from workbench.model.export.sql import imitation
from workbench.model.export.sql.dialects import DIALECTS
from workbench.model.export.sql.export import query_or_imitation
from workbench.runtime.nodes.trees import answer_node

SQLITE = DIALECTS["sqlite"]


@pytest.fixture(autouse=True)
def few_rounds(monkeypatch):
    monkeypatch.setattr(imitation, "ROUNDS", 30)
    monkeypatch.setattr(imitation, "FEWEST_ROWS", 2_000)


def test_a_design_that_fits_is_not_imitated():
    export = query_or_imitation(train(mixed_frame(60), TREE, folds=1), SQLITE, "data")
    assert export.imitation is None
    assert "IMITATION" not in export.text


@pytest.mark.parametrize(
    ("classes", "decision", "setup"),
    [(2, {"threshold": 0.2}, {}), (3, {}, {}), (0, {}, {"log_target": True})],
)
def test_an_imitation_answers_much_as_the_design_does(sqlite, classes, decision, setup):
    record = block("voting", LINEAR, block("knn")) | {"decision": decision}
    run = train(mixed_frame(200, classes), record, folds=1, **setup)
    export = query_or_imitation(run, SQLITE, "data")
    assert "IMITATION" in export.text.split("SELECT")[0]
    assert "Nearest neighbours" in export.offer
    assert export.imitation.original_score == pytest.approx(run.result.scores[run.metric])

    frame = mixed_frame(100, classes, seed=1)
    X = matrix(run.problem, frame)
    imitated = answer_node(export.imitation.model, X)
    assert_same_answers(scored(sqlite, export.text, frame), run.problem, imitated)
    original = answer_node(run.model, X)
    assert np.corrcoef(imitated.values[:, 0], original.values[:, 0])[0, 1] > 0.9
    if classes:
        assert (imitated.labels == original.labels).mean() > 0.8


def test_an_imitation_of_a_model_that_memorises_noise_scores_at_chance():
    run = train(coin_flips(300), block("knn", n_neighbors=1), folds=2, metric="auc")
    found = imitation.imitate(run, SQLITE)
    answer = answer_node(found.model, run.problem.data.X)
    assert (answer.labels == run.problem.data.y).mean() > 0.9
    assert found.score < 0.6


def test_an_imitation_does_without_a_column_that_sql_cannot_carry():
    frame = mixed_frame(120)
    frame["start"] = [f"{8 + row % 9}:{10 + row % 50}:00" for row in range(120)]
    export = query_or_imitation(train(frame, LINEAR, folds=1), SQLITE, "data")
    assert "It does without 'start'." in export.offer
    assert "start" not in export.expectations


def test_an_imitation_of_an_alarm_follows_its_rule_and_not_its_probabilities():
    run = train(mixed_frame(200), block("voting", LINEAR, TREE, TREE, rule="or"), folds=1)
    X = run.problem.data.X
    imitated = answer_node(imitation.imitate(run, SQLITE).model, X)
    assert (imitated.labels == answer_node(run.model, X).labels).mean() > 0.97


def test_the_cost_says_so_if_the_design_skips_rows():
    run = train(mixed_frame(200), block("voting", LINEAR, TREE, rule="unanimous"), folds=1)
    coverage = run.result.scores["coverage"]
    assert f"the design only {coverage:.1%}" in imitation.imitate(run, SQLITE).cost


def test_an_imitation_keeps_a_rising_column_rising():
    run = train(mixed_frame(200, classes=0), block("random_forest"), folds=1, rising=("a",))
    export = query_or_imitation(run, replace(SQLITE, most_bytes=100_000), "data")
    X = np.tile(run.problem.data.X[0], (50, 1))
    X[:, 0] = np.linspace(-3, 3, 50)
    steps = np.diff(answer_node(export.imitation.model, X).predictions)
    assert steps.min() >= 0
    assert steps.sum() > 0
