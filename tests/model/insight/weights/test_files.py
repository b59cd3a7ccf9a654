import numpy as np
import pandas as pd
import pytest

from tests.making import ADABOOST, block, train
from workbench.model.insight.weights.files import write_rounds, write_weights


@pytest.mark.parametrize("design", [ADABOOST, block("adaboost", algorithm="real", n_estimators=12)])
def test_row_numbers_survive_blank_targets_and_exclusions(design, tmp_path):
    x = np.random.default_rng(0).permutation(60) / 10
    frame = pd.DataFrame({"x": x, "y": np.where(x > 3, "high", "low")})
    wrong = 20 + int(x[20:].argmax())
    frame.loc[wrong] = [5.05, "low"]
    frame.loc[[2, 5], "y"] = None
    run = train(frame, design, excluded=(0, 9))
    (history,) = run.histories.values()
    assert "2 excluded" in " ".join(run.all_notices)

    write_weights(tmp_path / "weights.csv", run.problem, history)
    weights = pd.read_csv(tmp_path / "weights.csv", index_col="row")
    assert list(weights) == ["label", "mean_weight", "final_weight", "times_missed", "suspicion"]
    assert weights.index.tolist() == [row for row in range(1, 61) if row not in (1, 3, 6, 10)]
    assert weights.label.tolist() == frame.y[weights.index - 1].tolist()
    assert weights[["mean_weight", "final_weight"]].sum().tolist() == pytest.approx([1, 1])
    assert weights.mean_weight.idxmax() == weights.suspicion.idxmax() == wrong + 1

    dataset_rows = np.flatnonzero(run.problem.rows == wrong)
    write_rounds(tmp_path / "rounds.csv", run.problem, history, dataset_rows)
    rounds = pd.read_csv(tmp_path / "rounds.csv")
    assert set(rounds.row) == {wrong + 1}
    assert rounds.weight.mean() == pytest.approx(weights.mean_weight[wrong + 1])
