import numpy as np
import pandas as pd
import pytest

from tests.benchmarks.wrong_labels import FOREST_FOUND, share_found
from tests.making import ADABOOST, LINEAR, TREE, block, mixed_frame, train
from workbench.model.insight.weight_views import Regions, frame_at, outline_of, update_in_words
from workbench.model.insight.weights import write_rounds, write_weights


def history_of(run):
    (history,) = run.histories.values()
    return history


@pytest.mark.parametrize("design", [ADABOOST, block("adaboost", algorithm="real", n_estimators=12)])
def test_row_numbers_survive_blank_targets_and_exclusions(design, tmp_path):
    x = np.random.default_rng(0).permutation(60) / 10
    frame = pd.DataFrame({"x": x, "y": np.where(x > 3, "high", "low")})
    wrong = 20 + int(x[20:].argmax())
    frame.loc[wrong, "y"], frame.loc[[2, 5], "y"] = "low", None
    frame.loc[wrong, "x"] = 5.05
    run = train(frame, design, excluded=(0, 9))
    write_weights(tmp_path / "w.csv", run.problem, history_of(run))
    written = pd.read_csv(tmp_path / "w.csv", index_col="row")
    assert list(written) == ["label", "mean_weight", "final_weight", "times_missed", "suspicion"]
    assert written.index.tolist() == [row for row in range(1, 61) if row not in (1, 3, 6, 10)]
    assert written.label.tolist() == frame.y[written.index - 1].tolist()
    assert written[["mean_weight", "final_weight"]].sum().tolist() == pytest.approx([1, 1])
    assert written.mean_weight.idxmax() == written.suspicion.idxmax() == wrong + 1
    write_rounds(
        tmp_path / "r.csv", run.problem, history_of(run), np.flatnonzero(run.problem.rows == wrong)
    )
    rounds = pd.read_csv(tmp_path / "r.csv")
    assert set(rounds.row) == {wrong + 1} and rounds.weight.mean() == pytest.approx(
        written.mean_weight[wrong + 1]
    )
    assert "2 excluded" in " ".join(run.all_notices)


@pytest.mark.parametrize("classes", [0, 3])
@pytest.mark.parametrize(
    "design",
    [
        block("voting", LINEAR, block("stacking", ADABOOST, LINEAR)),
        block("bagging", ADABOOST, n_estimators=2, max_features=0.5),
        block("stacking", LINEAR, TREE, final=ADABOOST),
        block("experts", ADABOOST, LINEAR, specialise=True, max_iter=1),
    ],
)
def test_a_nested_adaboost_has_weights_too(design, classes):
    run = train(mixed_frame(120, classes), design, folds=2)
    history = history_of(run)
    assert run.design.find(next(iter(run.histories))).kind == "adaboost"
    frame = frame_at(run.problem, history, len(history))
    assert frame.weight.shape == (120,) and frame.weight.sum() == pytest.approx(len(history.y))
    assert len(outline_of(run.problem, history).bands) == len(history) + 1


def test_the_worked_round_in_words():
    frame = pd.DataFrame(
        {"age": np.arange(10) * 2, "z": 0.5 * (np.arange(10) == 9), "y": list("aaabbbbaab")}
    )
    run = train(frame.assign(y=list("aaabbbbaaa")), block("adaboost", n_estimators=1))
    history = history_of(run)
    assert (
        frame_at(run.problem, history, 1).words
        == "age ≤ 5 → a, else b  ·  error 0.300  ·  say α = 0.847"
    )
    assert (
        update_in_words(run.problem, history, 1, 8)
        == "Row 9, missed in round 1: 1 × exp(0.847) ÷ 1.400 (to keep the total) = 1.67"
    )
    assert Regions(history).at(1, whole_ensemble=True)[[0, -1], 0].tolist() == [0, 1]


@pytest.mark.parametrize("name", FOREST_FOUND)
def test_wrong_labels_are_found_at_least_as_well_as_by_a_forest(name):
    assert np.mean([share_found(name, seed)[0] for seed in range(3)]) >= FOREST_FOUND[name]
