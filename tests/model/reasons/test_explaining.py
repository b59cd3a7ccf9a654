from dataclasses import replace
from functools import cache
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.making import (
    ADABOOST,
    FOREST,
    LINEAR,
    TREE,
    VOTE,
    block,
    frame_of,
    mixed_frame,
    train,
)
from workbench.engine.core.scope import Cancelled, Stop, scoped
from workbench.engine.trees.walk import answer_compiled
from workbench.model.export.export import model_state, read_export
from workbench.model.reasons.background import TOPIC, background_of, background_record
from workbench.model.reasons.explaining import (
    NO_BACKGROUND,
    REWEIGHED,
    contributions_of,
    held_out_contributions,
)
from workbench.model.reasons.players import players_of
from workbench.model.scoring.scoring import score_file
from workbench.runtime.answer import Answer
from workbench.runtime.encoders.many_categories import ManyCategoriesEncoder
from workbench.runtime.encoders.number import NumberEncoder
from workbench.runtime.errors import UserError

FIXTURES = Path(__file__).parents[2] / "fixtures"
BOOSTER = block("gradient_boosting", n_estimators=10)
NETWORK = block("tabular_net", passes=2, units=4)
UNANIMOUS = block("voting", LINEAR, TREE, rule="unanimous")
# By name: the design, the number of classes, and whether anything is sampled.
DESIGNS = {
    "vote": (VOTE, 2, False),
    "vote of three classes": (block("voting", VOTE, BOOSTER), 3, False),
    "threshold": (BOOSTER | {"decision": {"threshold": 0.3}}, 2, False),
    "calibrated": (FOREST | {"decision": {"calibrated": True, "threshold": 0.3}}, 2, False),
    "calibrated, of three classes": (BOOSTER | {"decision": {"calibrated": True}}, 3, False),
    "bag": (block("bagging", LINEAR, n_estimators=3, max_features=0.6), 0, False),
    "poisson": (block("gradient_boosting", n_estimators=10, loss="poisson"), 0, False),
    "median": (ADABOOST, 0, True),
    "stack": (block("stacking", LINEAR, TREE), 3, True),
    "experts": (block("experts", LINEAR, TREE), 2, True),
    "abstaining": (block("voting", UNANIMOUS, TREE), 3, True),
    "unanimous": (UNANIMOUS, 3, True),
    "network": (block("voting", NETWORK, block("knn"), block("svm")), 0, True),
    "derived": (block("derived_features", BOOSTER), 2, True),
}


def state_of(run):
    return replace(model_state(run), training_summary={TOPIC: background_record(run)})


@cache
def mixed_vote():
    run = train(mixed_frame(), block("voting", LINEAR, FOREST, NETWORK), folds=2)
    return run, state_of(run), run.problem.data.X


def assert_sums(found, answer):
    outputs = 0 if found.classes is None else found.classes
    wanted = answer.values[np.arange(len(found.base)), outputs]
    np.testing.assert_allclose(found.totals, wanted, rtol=1e-9, atol=1e-10)


def assert_sums_held_out(run):
    positions = np.arange(len(run.rows))[::-7]
    found = held_out_contributions(run, positions)
    assert found.notices == ()  # so nothing was stretched
    assert_sums(found, run.result.answer.take(positions))
    return found


@pytest.mark.parametrize("name", DESIGNS)
def test_they_sum_to_the_held_out_answer(name):
    design, classes, is_sampled = DESIGNS[name]
    found = assert_sums_held_out(train(mixed_frame(120, classes), design, folds=2))
    assert found.names == ["a", "b", "colour", "day"]
    assert found.is_sampled == is_sampled


@pytest.mark.parametrize(
    "setup", [{"log_target": True}, {"exposure": "e"}, {"weight": "e", "folds": 1}, {"time": "day"}]
)
def test_they_sum_under_any_setup(setup):
    frame = mixed_frame(classes=0).assign(e=np.linspace(0.5, 2, 200))
    assert not assert_sums_held_out(train(frame, block("voting", LINEAR, TREE), **setup)).is_sampled


def test_the_positive_class_is_explained_even_if_it_comes_first():
    run = train(mixed_frame(), FOREST, folds=2, positive="no")
    assert set(assert_sums_held_out(run).classes) == {run.problem.class_names.index("no")}


def test_a_text_and_many_categories_are_one_column_each():
    draws = np.random.default_rng(0)
    shop = draws.integers(300, size=1500)
    mood = draws.choice(["lovely", "awful"], 1500)
    words = draws.choice(["".join(word) for word in permutations("abdeit", 4)], (1500, 12))
    frame = pd.DataFrame(
        {
            "shop": [f"s{code}" for code in shop],
            "note": [" ".join([first, *rest]) for first, rest in zip(mood, words, strict=True)],
            "y": shop % 5 + np.where(mood == "lovely", 9, 0) + draws.normal(size=1500),
        }
    )
    run = train(frame, LINEAR, folds=2)
    assert_sums_held_out(run)
    assert len(run.problem.data.per_split_inputs) == 2
    state = state_of(run)
    rows = pd.DataFrame({"shop": ["s0", "s4", "s0"], "note": ["lovely", "lovely", "so awful"]})
    X, _ = state.pipeline.transform(rows, state.cell_rules)
    values = contributions_of(state, X).values
    first, *others = answer_compiled(run.model, X).predictions
    np.testing.assert_allclose(values[1:] - values[0], np.diag(others - first), atol=1e-9)


def test_a_pair_of_columns_shares_its_features_evenly():
    shop = ManyCategoriesEncoder("shop", outcomes=("mean",), partners=("size",))
    size = NumberEncoder("size", low=0, high=1, had_gaps=False)
    players = players_of([shop, size])
    assert players.of_feature.tolist() == [0, 2, 0, 1]
    assert players.by_input(np.array([[1.0, 10, 100]])).tolist() == [[51, 60]]


def test_an_exposure_multiplies_the_base_and_the_parts():
    frame = mixed_frame(classes=0).assign(e=np.linspace(0.5, 2, 200))
    run = train(frame, LINEAR, folds=2, exposure="e")
    X = np.column_stack([run.problem.data.X[[0, 0, 0]], [1, 3, np.nan]])
    found = contributions_of(state_of(run), X)
    np.testing.assert_allclose(found.values[1], 3 * found.values[0])
    assert_sums(found, answer_compiled(run.model, X))


@pytest.mark.parametrize("design", [TREE, block("stacking", TREE, block("tree", max_depth=1))])
def test_a_column_that_is_never_used_gets_exactly_nothing(design):
    X = np.random.default_rng(0).normal(size=(200, 3)).round(2)
    run = train(frame_of(X, (X[:, 0] > 0).astype(int)), design, folds=2)
    found = contributions_of(state_of(run), X)
    assert found.values[:, 0].all()
    assert not found.values[:, 1:].any()


def test_a_rows_values_owe_nothing_to_other_rows_or_to_threads():
    _, state, X = mixed_vote()
    together = contributions_of(state, X)
    with scoped(threads=1):
        apart = contributions_of(state, X, rows=np.array([150, 3]))
    np.testing.assert_allclose(apart.values, together.values[[150, 3]], rtol=0, atol=1e-12)
    assert contributions_of(state, X[:0]).values.shape == (0, 4)


def test_progress_rises_and_stop_ends_the_work():
    run, state, X = mixed_vote()
    shares = []
    held_out_contributions(run, np.arange(0, 200, 10), shares.append)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    stop = Stop()
    with scoped(stop=stop), pytest.raises(Cancelled):
        contributions_of(state, X, lambda _: stop.cancel())


def test_rows_whose_model_was_not_kept_still_sum_and_say_so():
    run = train(mixed_frame(), FOREST, folds=2)
    positions = np.arange(200)
    found = held_out_contributions(replace(run, fold_models=run.fold_models[:1]), positions)
    assert_sums(found, run.result.answer)
    assert "100 rows" in found.notices[0]
    assert (found.values[:100] == held_out_contributions(run, positions).values[:100]).all()


def test_they_sum_to_the_answers_that_a_search_put_in_place_of_the_fold_models():
    run = train(mixed_frame(classes=0), TREE, folds=2)
    answer = Answer(run.result.answer.values + 0.5)
    searched = replace(run, results={run.root.uid: replace(run.result, answer=answer)})
    found = held_out_contributions(searched, np.arange(200))
    assert_sums(found, answer)
    assert found.notices == (REWEIGHED,)
    assert not found.values[:, 3].any()


def test_the_background_is_like_the_training_rows_but_holds_none():
    draws = np.random.default_rng(0)
    X = draws.normal(size=(600, 1)) + draws.normal(0, 0.5, (600, 5))
    run = train(frame_of(X, X.sum(axis=1)), LINEAR, folds=2)
    rows = background_of(run)
    assert (rows[:, None, :] == run.problem.data.X).sum(axis=2).max() <= 2
    np.testing.assert_allclose(rows.mean(axis=0), X.mean(axis=0), atol=0.05)
    assert np.corrcoef(rows.T)[0, 1] == pytest.approx(np.corrcoef(X.T)[0, 1], abs=0.15)


@pytest.mark.parametrize("record", [3, {}, {"rows": np.zeros((64, 1))}, {"rows": [[0.0]]}])
def test_a_damaged_background_is_refused(record):
    _, state, X = mixed_vote()
    with pytest.raises(UserError, match="Export it again"):
        contributions_of(replace(state, training_summary={TOPIC: record}), X)


@pytest.mark.parametrize("name", ["format-1", "format-1-many-classes", "format-1-numbers"])
def test_an_old_export_is_explained_against_the_files_own_rows(name):
    scored = score_file(read_export(FIXTURES / name / "export.pkl"), FIXTURES / name / "data.csv")
    found = contributions_of(scored.state, scored.X, rows=np.arange(5))
    assert_sums(found, scored.answer.take(slice(5)))
    assert found.notices == (NO_BACKGROUND,)
