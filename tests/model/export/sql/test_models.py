from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from tests.making import LINEAR, TREE, block, coded_frame, frame_of, mixed_frame, ratio_frame
from tests.model.export.sql.comparing import assert_same_model, matrix, scored, train
from workbench.model.design.blocks import CATALOGUE
from workbench.model.export.sql import trees
from workbench.model.export.sql.answers import LINK_WRITERS
from workbench.model.export.sql.exponentials import exp, ln
from workbench.model.export.sql.nodes import NODE_WRITERS, REFUSED_NODES
from workbench.model.export.sql.query import Query
from workbench.model.export.sql.statement import write_select
from workbench.model.export.sql.votes import RULE_WRITERS
from workbench.runtime.answer import LINKS
from workbench.runtime.nodes.constant import ConstantNode
from workbench.runtime.nodes.registry import NODE_KINDS
from workbench.runtime.nodes.trees import answer_node
from workbench.runtime.nodes.wrappers import WidenedNode
from workbench.runtime.rules import RULES

BOOSTED = block("gradient_boosting", n_estimators=5)
FOREST = block("random_forest", n_estimators=4)
BAYES = block("naive_bayes")
LOSSES = ("squared_error", "absolute_error", "huber", "poisson", "gamma", "tweedie", "quantile")
BOOSTERS = [
    block(name, n_estimators=4)
    for name in ("xgboost", "lightgbm", "catboost")
    if CATALOGUE[name].available
]
ADABOOSTS = [
    block("adaboost", member, n_estimators=3, algorithm=algorithm)
    for member in (TREE, LINEAR)
    for algorithm in ("discrete", "real")
]
BY_LOSS = [block("gradient_boosting", n_estimators=3, loss=loss) for loss in LOSSES]
SVM = block("svm", kernel="linear")
NETWORK = block("neural_net", hidden_layer_sizes=[32], max_iter=3)


def decided(record, **decision):
    return record | {"decision": decision}


# Each has the number of classes, the design, and any more of the setup.
DESIGNS = {
    "trees": (3, block("voting", TREE, FOREST, block("extra_trees", n_estimators=3), BOOSTED)),
    "boosters for two": (2, block("voting", BOOSTED, *BOOSTERS)),
    "boosters for three": (3, block("voting", TREE, *BOOSTERS)),
    "boosters for numbers": (0, block("voting", *BY_LOSS, *BOOSTERS)),
    "AdaBoost": (3, block("voting", *ADABOOSTS)),
    "AdaBoost for numbers": (0, block("adaboost", n_estimators=7)),
    "bag": (2, block("bagging", LINEAR, n_estimators=3, max_features=0.5, rule="majority")),
    "experts": (3, block("experts", LINEAR, TREE)),
    "experts for numbers": (0, block("experts", SVM, TREE)),
    "stack": (3, decided(block("stacking", BAYES, TREE), calibrated=True)),
    "stack that sees inputs": (0, block("stacking", LINEAR, TREE, final=TREE, passthrough=True)),
    "threshold": (2, decided(block("voting", SVM, NETWORK), threshold=0.3, calibrated=True)),
    "abstaining": (2, decided(block("voting", TREE, BAYES, rule="unanimous"), threshold=0.4)),
    "log target": (0, LINEAR, {"log_target": True}),
    "exposure": (0, BOOSTED, {"exposure": "years"}),
}


def rows_of(classes, seed):
    frame = mixed_frame(120, classes, seed)
    return frame.assign(years=np.random.default_rng(seed).uniform(0.5, 2, 120).round(2))


def new_rows(classes):
    frame = rows_of(classes, seed=1).drop(columns="y")
    frame.loc[:2, "colour"] = ["mauve", "", " RED "]
    frame.loc[4:7, "a"] = [np.nan, 1e12, -1e12, 0]
    frame.loc[8:9, "years"] = [np.nan, -1]
    frame.loc[10, "day"] = None
    return frame


@cache
def trained(name):
    classes, record, *setup = DESIGNS[name]
    return train(rows_of(classes, seed=0), record, **(setup[0] if setup else {}))


def test_every_kind_of_node_is_carried_or_refused():
    assert sorted([*NODE_WRITERS, *REFUSED_NODES]) == sorted(NODE_KINDS)
    assert set(RULE_WRITERS) == set(RULES)
    assert set(LINK_WRITERS) == set(LINKS)


@pytest.mark.parametrize("name", DESIGNS)
def test_a_design_answers_new_rows_as_it_does_in_python(database, name):
    run = trained(name)
    assert_same_model(database, run.model, run.problem, new_rows(DESIGNS[name][0]))


@cache
def voters(classes):
    """A vote whose members have ties, lack a class, and abstain."""
    run = train(rows_of(classes, seed=0), block("voting", block("tree"), TREE, LINEAR))
    vote = run.model
    if not classes:
        return run.problem, vote
    deep, tree, linear = vote.members
    abstaining = replace(vote, rule="unanimous", weights=np.ones(2), members=(tree, linear))
    certain = ConstantNode(values=np.ones(1), has_classes=True)
    narrow = WidenedNode(positions=np.array([1]), n_classes=classes, member=certain)
    members = (deep, abstaining, linear, narrow, tree)
    return run.problem, replace(vote, weights=np.array([2.0, 1, 2, 1, 0]), members=members)


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_votes_as_it_does_in_python(database, rule):
    classes = next(count for count in (3, 2, 0) if RULES[rule].suits(count))
    problem, vote = voters(classes)
    vote = replace(vote, rule=rule, positive=1, k=2)
    assert_same_model(database, vote, problem, new_rows(classes)[12:])


@pytest.mark.parametrize("rule", ["soft", "median", "or"])
def test_a_vote_with_weights_by_class_may_have_no_voter(database, rule):
    problem, vote = voters(2)
    abstaining = vote.members[1]
    weights = np.array([[1.0, 3.0]])
    vote = replace(vote, rule=rule, positive=1, k=1, weights=weights, members=(abstaining,))
    assert_same_model(database, vote, problem, new_rows(2))


@cache
def derived(name):
    frame = ratio_frame(300) if name == "ratio" else coded_frame(600, n_codes=40)
    return frame, train(frame, block("derived_features", BOOSTED))


@pytest.mark.parametrize(("name", "part"), [("ratio", "arithmetic"), ("codes", "groupings")])
def test_derived_features_are_carried(database, name, part):
    frame, run = derived(name)
    assert getattr(run.model.derivation, part)
    frame = frame.astype(float)
    frame.iloc[0, :2] = [np.nan, 1]
    frame.iloc[1, :2] = [1234, 0]
    assert_same_model(database, run.model, run.problem, frame)


@cache
def noisy_forest():
    """Its votes tie on some rows."""
    draws = np.random.default_rng(0)
    frame = frame_of(draws.normal(size=(180, 2)).round(2), draws.integers(2, size=180))
    return frame[90:], train(frame[:90], block("random_forest", n_estimators=60))


def test_a_tied_forest_names_the_same_class(sqlite):
    frame, run = noisy_forest()
    shares = answer_node(run.model, matrix(run.problem, frame)).values
    assert np.isclose(shares, 0.5).any()
    assert_same_model(sqlite, run.model, run.problem, frame)


def test_below_the_deepest_case_each_leaf_lists_its_path(database, monkeypatch):
    monkeypatch.setattr(trees, "DEEPEST_CASE", 1)
    run = trained("trees")
    assert_same_model(database, run.model, run.problem, new_rows(3))


def test_exp_and_ln_hold_over_the_whole_range_without_math_functions(database):
    powers = np.concatenate([np.linspace(-689, 699, 201), [-5000, -0.3, 0, 1e-9]])
    query = Query(database.dialect)
    power = query.column("x0", holds="")
    raised = exp(query, power)
    added = {"raised": raised, "back": ln(query, f"{raised} + 1e-305")}
    text = write_select(query, added, table=["data"])
    found = scored(database, text, frame_of(powers[:, None], y=0))
    np.testing.assert_allclose(found.raised, np.exp(powers), rtol=1e-12)
    np.testing.assert_allclose(found.back, np.log(np.exp(powers) + 1e-305), rtol=1e-12, atol=1e-13)
    assert ("EXP(" in text or "LN(" in text) == database.dialect.has_exp
