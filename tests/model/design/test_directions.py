"""Rising and falling columns, from the setup to the export."""

import pickle
from itertools import cycle

import numpy as np
import pandas as pd
import pytest

from tests.making import LINEAR, block, mixed_frame, problem_of, table_of, train
from tests.model.search.counting import AMPLE_SECONDS, stopping_after
from workbench.data.new_steps import formula_step
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.fits import Cache
from workbench.model.design.check import check
from workbench.model.design.design_json import design_from_record, named_design
from workbench.model.export.export import pickle_bytes
from workbench.model.report.report import report_html
from workbench.model.search.auto_build import auto_build
from workbench.model.training.training import Training
from workbench.runtime.encoders.encoder import CellRules
from workbench.runtime.errors import UserError
from workbench.runtime.rules import RULES

ROUNDING = 1e-12
BOOSTING = block("gradient_boosting", n_estimators=8, learning_rate=0.5, early_stopping=False)
FOREST = block("random_forest", n_estimators=4)
MEMBERS = (LINEAR, FOREST, BOOSTING)
DESIGNS = {
    "linear": LINEAR,
    "boosting": BOOSTING,
    "greedy vote": block("voting", *MEMBERS, weights="greedy"),
    "median": block("voting", *MEMBERS, rule="median"),
    "default bag": block("bagging", n_estimators=4, max_features=0.5),
    "stack": block("stacking", *MEMBERS),
    "boosted stack": block("stacking", LINEAR, FOREST, final=BOOSTING, passthrough=True),
    "bagged stacks": block(
        "bagging",
        block("stacking", LINEAR, FOREST, passthrough=True),
        n_estimators=3,
        max_features=0.75,
    ),
}
# `a` really raises the target, and in waves; `b` raises it too, though it is called falling.
PROMISE = {"rising": ("a", "day"), "falling": ("b",), "folds": 1}
SWEEPS = {
    "a": np.linspace(-3, 3, 25),
    "b": np.linspace(3, -3, 25),
    "day": pd.date_range("2021-01-01", periods=25, freq="37D").strftime("%Y-%m-%d"),
}


def wavy_frame(classes):
    frame = mixed_frame(classes=classes)
    return frame.assign(a=(frame.a + np.sin(5 * frame.a)).round(2))


def swept_rows():
    """Twenty raw rows, each along a sweep of each column in turn."""
    rows = mixed_frame(rows=20, seed=5).drop(columns="y")
    repeated = rows.loc[rows.index.repeat(25)]
    return pd.concat(repeated.assign(**{name: np.tile(SWEEPS[name], 20)}) for name in SWEEPS)


def moves_of(answers):
    """By column: how the answers to `swept_rows` change from step to step."""
    return dict(zip(SWEEPS, np.diff(np.reshape(answers, (3, 20, 25))), strict=True))


def export_moves(run):
    model = pickle.loads(pickle_bytes(run))
    if run.problem.data.n_classes:
        return moves_of(np.asarray(model.predict_proba(swept_rows()))[:, run.problem.positive])
    return moves_of(np.asarray(model.predict(swept_rows())))


def assert_in_order(moves):
    assert min(along.min() for along in moves.values()) > -ROUNDING
    assert max(along.max() for along in moves.values()) > 0


@pytest.mark.parametrize(("name", "classes"), list(zip(DESIGNS, cycle([2, 0]))))
def test_the_export_keeps_the_promise(name, classes):
    run = train(wavy_frame(classes), DESIGNS[name], **PROMISE)
    assert_in_order(export_moves(run))


def test_without_the_promise_these_rows_break_it():
    run = train(wavy_frame(0), BOOSTING, folds=1)
    assert all(along.min() < -0.1 for along in export_moves(run).values())


def test_every_rule_keeps_it_with_a_weight_for_each_class():
    cache = Cache()
    problem = problem_of(wavy_frame(2), **PROMISE)
    X, _ = problem.pipeline.transform(swept_rows(), CellRules())
    for name, rule in RULES.items():
        if rule.suits(2):
            vote = block("voting", *MEMBERS, rule=name, fallback=True, weights=[[1, 3], [2, 1], 1])
            run = Training(problem, design_from_record(vote), cache).run()
            assert_in_order(moves_of(answer_compiled(run.model, X).values[:, problem.positive]))


@pytest.mark.parametrize("positive", ["no", "yes"])
def test_it_is_about_whichever_class_is_positive(positive):
    design = DESIGNS["stack"] | {"decision": {"tuned": True}}
    run = train(wavy_frame(2), design, positive=positive, **PROMISE)
    assert_in_order(export_moves(run))
    assert f"the chance of “{positive}” never falls as 'a' or 'day' grows" in run.problem.promise


def test_it_holds_on_a_log_target():
    run = train(wavy_frame(0), DESIGNS["median"], log_target=True, **PROMISE)
    assert_in_order(export_moves(run))


def test_auto_build_tries_only_what_keeps_it():
    tried = []
    problem = problem_of(wavy_frame(0), **PROMISE)
    with stopping_after(7, tried) as on_event:
        run = auto_build(problem, AMPLE_SECONDS, Cache(), on_event)
    titles = " ".join(event.title for event in tried)
    assert "Extra trees" in titles
    assert not any(words in titles for words in ("network", "Derived", "symmetric"))
    assert_in_order(export_moves(run))


@pytest.mark.parametrize(
    ("record", "way_out"),
    [
        (block("gradient_boosting", symmetric=True), "Untick 'Symmetric trees'"),
        (block("derived_features", LINEAR), "Use its member alone"),
        (block("tabular_net"), "Use Gradient boosting"),
    ],
)
def test_a_block_that_cannot_keep_it_is_refused_with_a_way_out(record, way_out):
    with pytest.raises(UserError, match=way_out):
        train(wavy_frame(0), record, **PROMISE)


def test_the_export_and_the_report_state_it():
    run = train(wavy_frame(0), LINEAR, rising=("A",), falling=("b",), folds=1)
    metadata = pickle.loads(pickle_bytes(run)).metadata
    assert (metadata["rising"], metadata["falling"]) == (["a"], ["b"])
    assert "the prediction never falls as &#x27;a&#x27; grows, and never rises" in report_html(run)


def test_a_blocks_own_setting_names_columns():
    design = BOOSTING | {"params": BOOSTING["params"] | {"monotonic_cst": {"a": 1, "b": -1}}}
    run = train(wavy_frame(2), design, positive="no", folds=1)
    moves = export_moves(run)
    assert min(moves["a"].min(), moves["b"].min()) >= 0
    assert moves["day"].min() < 0


@pytest.mark.parametrize("template", ["starter", "stack", "bagged_trees"])
def test_the_usual_templates_need_no_change(template):
    assert check(named_design(template), problem_of(wavy_frame(2), **PROMISE)) == []


@pytest.mark.parametrize(
    ("member", "words"),
    [
        (block("knn"), "cannot promise that the prediction only rises with 'a'. Use Gradient"),
        (block("svm"), "cannot promise"),
        (block("adaboost"), "AdaBoost cannot promise"),
        (block("experts", LINEAR, FOREST), "Use Voting or Stacking"),
        (block("voting", LINEAR, FOREST, rule="unanimous"), "Tick 'Else use majority'"),
        (block("tree", monotonic_cst={"a": -1}), "'a' is a rising column of the whole design"),
        (block("tree", monotonic_cst={"colour": 1}), "it holds categories"),
        (block("tree", monotonic_cst={"c": 1}), "has no column 'c'"),
    ],
)
def test_a_block_that_cannot_keep_it_is_named(member, words):
    design = design_from_record(block("voting", LINEAR, member))
    (finding,) = check(design, problem_of(wavy_frame(2), **PROMISE))
    assert finding.stops_training
    assert finding.block == design.root.members[1].uid
    assert words in finding.text


@pytest.mark.parametrize(
    ("classes", "setup", "words"),
    [
        (3, {"rising": ("a",)}, "the target has 3 classes"),
        (0, {"rising": ("colour",)}, "it holds categories"),
        (0, {"falling": ("y",)}, "'y' cannot be a falling column: it is not an input"),
        (0, {"rising": ("a",), "roles": {"a": "ignored"}}, "it is not an input"),
        (0, {"rising": ("a",), "falling": ("A",)}, "both rising and falling"),
    ],
)
def test_a_column_that_cannot_have_a_direction_is_refused(classes, setup, words):
    with pytest.raises(UserError, match=words):
        problem_of(mixed_frame(classes=classes), **setup)


def with_formula(text, **setup):
    frame = wavy_frame(0)
    return problem_of(frame, steps=(formula_step("made", text, table_of(frame)),), **setup)


def test_a_step_must_not_carry_the_column_into_another_input():
    with pytest.raises(UserError, match="also uses 'made', made from it"):
        with_formula("[a] * [b]", rising=("a",))
    assert with_formula("[a] * [b]", rising=("a",), roles={"made": "ignored"}).directions


def test_a_made_column_must_be_able_to_move_alone():
    with pytest.raises(UserError, match="Ignore 'a'"):
        with_formula("10 - [a]", falling=("made",))
    problem = with_formula("[a] + [b]", rising=("made",), roles={"a": "ignored"})
    assert "A change in 'b' may move the prediction either way" in " ".join(problem.notices)
