import itertools

import numpy as np
import pandas as pd
import pytest

from tests.benchmarks.drift import scored_frame
from tests.making import LINEAR, TREE, frame_of, mixed_frame, train
from tests.model.scoring.states import taking_rows_as_new
from tests.workbooks import write_book
from workbench.evaluation.dataset import HIDDEN
from workbench.model.drift.row_hashes import are_in, bloom_filter, false_match_rate
from workbench.model.export.export import model_state
from workbench.model.scoring.scoring import score_file
from workbench.model.scoring.seen_scores import MAY_FLATTER
from workbench.runtime.steps.repeats import DropRepeats
from workbench.runtime.steps.value_filter import ValueFilter

FRAME = mixed_frame(200, classes=0).assign(long=np.random.default_rng(0).normal(size=200))
NEW = mixed_frame(80, classes=0, seed=1).assign(long=0.5)


@pytest.fixture(scope="module")
def run():
    return train(FRAME, LINEAR, folds=2)


def test_seen_rows_are_counted_and_left_out_of_the_scores(run):
    scored = scored_frame(model_state(run), pd.concat([FRAME[:30], NEW]))
    assert scored.is_seen.tolist() == [True] * 30 + [False] * 80
    assert (scored.truth.is_counted == ~scored.is_seen).all()
    assert scored.scores["mae"] == pytest.approx(np.abs(scored.columns[-1][30:] - NEW.y).mean())
    assert "30 of this file's 110 rows" in scored.notices[0]
    assert scored.only(np.array([40, 2])).is_seen.tolist() == [False, True]


def test_the_training_file_shows_the_held_out_scores(run):
    scored = scored_frame(model_state(run), FRAME)
    assert scored.scores == pytest.approx(run.result.scores)
    assert not scored.truth.is_counted.any()
    assert "in their place" in scored.scores_sentence
    assert "in their place" in scored.notices[0]


def test_only_an_older_export_needs_the_caution(run):
    known = scored_frame(model_state(run), NEW)
    assert known.n_seen == 0
    assert MAY_FLATTER not in known.scores_sentence
    older = scored_frame(taking_rows_as_new(model_state(run)), NEW)
    assert (older.n_seen, older.drift) == (None, None)
    assert MAY_FLATTER in older.scores_sentence


def test_rows_are_recognised_after_a_trip_through_a_workbook(run, tmp_path):
    frame = FRAME.drop(columns="y").iloc[::-1, ::-1].assign(extra=1)
    frame["long"] = [float(f"{value:.15g}") for value in frame.long]
    frame["day"] = [day.to_pydatetime() for day in pd.to_datetime(frame.day)]
    frame["colour"] = frame.colour.str.upper()
    cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    book = write_book(tmp_path / "new.xlsx", [list(frame), *cells])
    assert score_file(model_state(run), book).n_seen == 200


def test_rows_kept_from_training_were_not_seen():
    step = ValueFilter(column="colour", test="is_not", values=("red",))
    run = train(FRAME, LINEAR, folds=2, hide_test=True, excluded=(0, 1, 2), steps=(step,))
    is_seen = scored_frame(model_state(run), FRAME).is_seen
    trained_on = run.problem.rows[run.problem.data.fold != HIDDEN]
    assert np.flatnonzero(is_seen).tolist() == trained_on.tolist()
    assert len(trained_on) < 130


def ticks(rows, columns, seed):
    draws = np.random.default_rng(seed)
    X = draws.integers(2, size=(rows, columns))
    return frame_of(X, (X[:, 0] + draws.random(rows) > 0.8).astype(int))


@pytest.mark.parametrize("columns", [3, 9, 13])
@pytest.mark.parametrize("steps", [(), (DropRepeats(),)])
def test_new_rows_that_equal_training_rows_by_chance_still_count(columns, steps):
    state = model_state(train(ticks(500, columns, seed=0), TREE, folds=1, steps=steps))
    for seed in range(1, 5):
        scored = scored_frame(state, ticks(300, columns, seed))
        assert scored.recognition.is_equal.any()
        assert scored.truth.is_counted.all()
        assert scored.notices == []


@pytest.mark.parametrize("columns", [3, 9, 13])
def test_the_training_file_is_known_however_it_repeats_itself(columns):
    frame = ticks(500, columns, seed=0)
    state = model_state(train(frame, TREE, folds=1))
    assert scored_frame(state, frame[::-1]).n_seen == 500


def test_a_table_of_all_combinations_cannot_tell_and_says_so():
    X = np.array(list(itertools.product(range(5), repeat=3)))
    state = model_state(train(frame_of(X, X.sum(axis=1) / 3), LINEAR, folds=1))
    scored = scored_frame(state, frame_of(X, X.sum(axis=1) / 2))
    assert scored.n_seen == 0
    assert MAY_FLATTER in scored.scores_sentence


def test_a_crowded_filter_misses_nothing_and_knows_its_own_error():
    hashes = np.random.default_rng(0).integers(2**63, size=60_000, dtype=np.uint64)
    bloom = bloom_filter(hashes[:10_000], most_bytes=10_000)
    assert len(bloom) == 10_000
    assert are_in(bloom, hashes[:10_000]).all()
    assert are_in(bloom, hashes[10_000:]).mean() == pytest.approx(false_match_rate(bloom), rel=0.1)
