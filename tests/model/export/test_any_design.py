"""Whatever the design, the engine, the plan and the export agree.

WORKBENCH_EXAMPLES sets how many designs are drawn.
"""

import io
import os
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.making import block, mixed_frame, problem_of
from workbench.engine.core.members import answer_of, fit_member, to_node
from workbench.engine.core.scope import scoped
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.fits import Cache
from workbench.model.design.check import check
from workbench.model.design.design_json import design_from_record
from workbench.model.export.export import pickle_bytes
from workbench.model.training.recipes import estimator_for
from workbench.model.training.training import Training
from workbench.runtime.nodes import answer_node
from workbench.runtime.rules import RULES

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

ROWS = 45
LEAVES = st.sampled_from(
    [
        block("linear"),
        block("knn"),
        block("naive_bayes"),
        block("svm"),
        block("tree"),
        block("random_forest", n_estimators=4),
        block("extra_trees", n_estimators=4),
        block("gradient_boosting", n_estimators=4),
        block("adaboost", n_estimators=4),
        block("bagging", n_estimators=4),
        block(
            "gradient_boosting",
            loss="huber",
            class_weight="balanced",
            max_leaf_nodes=4,
            n_estimators=4,
        ),
        block("knn", weights="distance", n_neighbors=3),
        block("neural_net", max_iter=2),
        block("svm", kernel="linear"),
    ]
)


def ensembles(inner):
    def blocks(kind, most_members, **params):
        members = st.lists(inner, min_size=1, max_size=most_members)
        return st.builds(lambda members, **drawn: block(kind, *members, **drawn), members, **params)

    rules = st.sampled_from(list(RULES))
    weights = st.sampled_from(["equal", "held_out", "greedy", "training_accuracy"])
    column_shares = st.sampled_from([0.5, 1.0])
    algorithms = st.sampled_from(["discrete", "real"])
    flags = st.booleans()
    two = st.just(2)
    return st.one_of(
        blocks("voting", most_members=2, rule=rules, weights=weights),
        blocks("stacking", most_members=2, final=st.none() | LEAVES, passthrough=flags),
        blocks("experts", most_members=2, specialise=flags, max_iter=st.just(1)),
        blocks("bagging", most_members=1, n_estimators=two, rule=rules, max_features=column_shares),
        blocks("adaboost", most_members=1, n_estimators=two, algorithm=algorithms, resample=flags),
    )


def assert_the_node_answers_as_the_estimator(problem, design):
    sample = problem.data.sample(np.arange(ROWS))
    with scoped(listener=lambda *_: None):
        fitted = fit_member(estimator_for(design.root, problem), sample)
    by_estimator = answer_of(fitted, sample.X, sample.classes)
    by_node = answer_node(to_node(fitted, sample.classes), sample.X)
    np.testing.assert_allclose(by_node.values, by_estimator.values, rtol=1e-6, atol=1e-7)


def assert_the_export_answers(expected, run, frame):
    model = pickle.loads(pickle_bytes(run))
    raw = pd.read_csv(io.StringIO(frame.to_csv(index=False)))
    if expected.labels is None:
        np.testing.assert_allclose(model.predict(raw), expected.predictions, rtol=1e-9)
        return
    np.testing.assert_allclose(model.predict_proba(raw), expected.values, rtol=1e-9)
    labels = [*run.problem.labels(), None]
    assert model.predict(raw).tolist() == [labels[position] for position in expected.labels]


@settings(max_examples=int(os.environ.get("WORKBENCH_EXAMPLES", 40)))
@given(
    record=LEAVES | ensembles(LEAVES) | ensembles(ensembles(LEAVES)),
    classes=st.sampled_from([0, 2, 3]),
    seed=st.integers(0, 99),
    has_rare_class=st.booleans(),
)
def test_any_valid_design_exports_what_the_engine_predicts_on_any_number_of_threads(
    record, classes, seed, has_rare_class
):
    frame = mixed_frame(ROWS, classes, seed)
    if has_rare_class and classes:
        frame.loc[0, "y"] = "rare"
    problem = problem_of(frame, folds=1)
    design = design_from_record(record)
    assume(not any(finding.stops_training for finding in check(design, problem)))
    assert_the_node_answers_as_the_estimator(problem, design)

    run = Training(problem, design, Cache()).run()
    with scoped(threads=1):
        serial = Training(problem, design, Cache()).run()
    assert np.array_equal(run.result.answer.values, serial.result.answer.values)
    assert_the_export_answers(answer_compiled(serial.model, problem.data.X), run, frame)
