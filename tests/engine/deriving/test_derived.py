import pickle

import numpy as np
import pytest

from tests.making import block, coded_frame, frame_of, ratio_frame, train
from workbench.engine import DecisionTreeClassifier
from workbench.engine.deriving.derived import DerivedClassifier
from workbench.engine.trees.walk import answer_compiled
from workbench.model.export.export import pickle_bytes
from workbench.runtime.errors import UserError
from workbench.runtime.nodes.derived import Arithmetic

BOOSTER = block("gradient_boosting", n_estimators=40, learning_rate=0.2, early_stopping=False)
DERIVED = block("derived_features", BOOSTER)


def with_and_without(frame, metric, **setup):
    run = train(frame, DERIVED, **setup)
    (member,) = run.root.members
    return run.result.scores[metric], run.results[member.uid].scores[metric]


def test_a_ratio_is_found_and_lowers_the_error():
    derived, plain = with_and_without(ratio_frame(), "rmse")
    assert derived < 0.6 * plain


def test_numbers_are_read_as_codes():
    derived, plain = with_and_without(coded_frame(), "auc")
    assert derived > plain + 0.1


def test_a_cross_is_found_where_neither_column_tells_anything_alone():
    draws = np.random.default_rng(0)
    X = draws.integers(20, size=(3000, 3))
    y = draws.normal(size=(20, 20))[X[:, 0], X[:, 2]] + draws.normal(0, 0.3, len(X))
    run = train(frame_of(X, y), DERIVED, folds=2)
    assert {0, 2} in [set(grouping.columns) for grouping in run.model.derivation.groupings]
    assert run.result.scores["r2"] > 0.6


def test_random_codes_score_at_chance_and_make_no_grouping():
    aucs = []
    for seed in range(4):
        draws = np.random.default_rng(seed)
        frame = frame_of(draws.integers(200, size=(1000, 4)), draws.integers(2, size=1000))
        run = train(frame, DERIVED, folds=3)
        assert run.model.derivation.groupings == ()
        aucs.append(run.result.scores["auc"])
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.03)


def test_rows_of_one_group_do_not_encode_each_other():
    frame = coded_frame()
    frame["customer"] = frame.x0.map("c{:.0f}".format)
    run = train(frame, DERIVED, group="customer", folds=3)
    for grouping in run.model.derivation.groupings:
        assert np.ptp(grouping.table[:, 0]) == 0


def test_the_export_derives_as_training_did_also_for_new_values_and_gaps():
    frame = coded_frame()
    run = train(frame, DERIVED, folds=2)
    rows = frame.head(20).drop(columns="y")
    rows.iloc[0, 0] = 123_456
    rows.iloc[1] = np.nan
    rows.iloc[2, 1:] = 0
    expected = answer_compiled(run.model, rows.to_numpy()).values
    with pytest.warns(UserWarning, match="gaps|outside"):
        assert pickle.loads(pickle_bytes(run)).predict_proba(rows) == pytest.approx(expected)


def test_two_members_share_their_tables_in_an_export():
    one = train(coded_frame(), block("voting", DERIVED, block("linear")), folds=2)
    twins = [block("derived_features", block("linear", C=strength)) for strength in (1, 2, 3, 4)]
    many = train(coded_frame(), block("voting", DERIVED, *twins), folds=2)
    tables = sum(each.table.nbytes for each in one.model.members[0].derivation.groupings)
    assert len(pickle_bytes(many)) < len(pickle_bytes(one)) + tables + 20_000


def test_a_division_by_zero_is_a_gap():
    X = np.array([[1, 0], [0, 0], [1e200, 1e-200], [3, 2]])
    assert Arithmetic("/", left=0, right=1).values(X) == pytest.approx(
        [np.nan, np.nan, np.nan, 1.5], nan_ok=True
    )


def test_a_member_with_directions_is_refused():
    member = block("gradient_boosting", monotonic_cst={"debt": 1})
    with pytest.raises(UserError, match="would undo"):
        train(ratio_frame(200), block("derived_features", member))


def test_two_blocks_share_their_groupings_but_deal_their_own_parts():
    frame = coded_frame()
    X = frame.drop(columns="y").to_numpy()
    stump = DecisionTreeClassifier(max_depth=2, random_state=0)
    first, second = (DerivedClassifier(stump, random_state=seed).fit(X, frame.y) for seed in (1, 2))
    assert first.derivation_ is second.derivation_
    assert not np.allclose(first.predict_proba(X), second.predict_proba(X))
