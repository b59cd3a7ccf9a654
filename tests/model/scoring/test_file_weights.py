import numpy as np
import pytest

from tests.making import LINEAR, block, mixed_frame, table_of, train
from tests.model.scoring.states import taking_rows_as_new
from workbench.data.new_steps import formula_step
from workbench.model.export.export import model_state
from workbench.model.scoring.scoring import score_file
from workbench.runtime.state import ModelState

FRAME = mixed_frame(60, classes=0).assign(w=np.tile([0.5, 1, 30], 20))


def stored_state(record=LINEAR, **setup):
    return ModelState.from_record(model_state(train(FRAME, record, folds=1, **setup)).to_record())


@pytest.fixture(scope="module")
def state():
    return stored_state(weight="w")


@pytest.fixture
def scored(tmp_path):
    def score(state, frame, **dialect):
        frame.to_csv(tmp_path / "new.csv", index=False, **dialect)
        return score_file(taking_rows_as_new(state), tmp_path / "new.csv")

    return score


def mean_miss(result, weights=None):
    return np.average(np.abs(result.columns[-1] - FRAME.y), weights=weights)


def test_a_files_scores_are_weighted_however_it_was_saved(state, scored):
    result = scored(state, FRAME.rename(columns={"w": " W"}), sep=";", decimal=",")
    assert result.scores["mae"] == pytest.approx(mean_miss(result, FRAME.w))
    assert result.scores_in_words.endswith(", weighted by 'w'")


def test_a_file_without_the_column_is_scored_unweighted_with_a_notice(state, scored):
    result = scored(state, FRAME.drop(columns="w"))
    assert result.scores["mae"] == pytest.approx(mean_miss(result))
    assert "weighted" not in result.scores_in_words
    assert "unweighted" in result.notices[-1]


def test_a_file_without_the_target_needs_no_word_on_weights(state, scored):
    assert scored(state, FRAME.drop(columns=["w", "y"])).notices == []


def test_rows_without_a_usable_weight_are_predicted_but_not_scored(state, scored):
    frame = FRAME.assign(w=[0, -1, "", "heavy", *FRAME.w[4:]])
    result = scored(state, frame)
    assert result.rows == 60
    assert result.scores["mae"] == pytest.approx(mean_miss(result, [0] * 4 + [*FRAME.w[4:]]))
    assert "4 rows whose weight" in result.notices[-1]


def test_a_weight_that_a_formula_makes_is_made_again(scored):
    square = formula_step("square", "[w] ^ 2", table_of(FRAME))
    state = stored_state(weight="square", steps=(square,))
    result = scored(state, FRAME)
    assert result.scores["mae"] == pytest.approx(mean_miss(result, FRAME.w**2))


def test_a_files_scores_lead_with_the_models_metric(scored):
    state = stored_state(block("gradient_boosting", n_estimators=5, loss="quantile"))
    assert scored(state, FRAME).scores_in_words.startswith("Pinball loss (90%) ")
