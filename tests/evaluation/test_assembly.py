"""On the same folds and seeds, the plan's final model and the estimator agree."""

import pytest
from sklearn.model_selection import cross_val_predict

from tests.making import LINEAR, TREE, block, mixed_frame, train
from workbench.engine.combining.combiners.threshold import cheapest_threshold
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.dataset import ALL_ROWS
from workbench.evaluation.fits import Cache
from workbench.model.training.recipes import estimator_for
from workbench.runtime.answer import ABSTAIN
from workbench.runtime.rules import RULES

TASKS = {"numbers": 0, "two classes": 2, "three classes": 3}
FOREST = block("random_forest", n_estimators=4)  # random, so that the seeds matter
MEMBERS = (LINEAR, TREE, FOREST)
WEIGHTS = ["equal", [3, 1, 0.5], "held_out", "greedy", "training_accuracy"]
LEARNING_COMBINERS = {
    "experts": block("experts", *MEMBERS),
    "smooth experts": block("experts", *MEMBERS, alpha=50),
    "stack": block("stacking", *MEMBERS),
    "stack with inputs": block("stacking", *MEMBERS, passthrough=True),
    "stack with a forest": block("stacking", *MEMBERS, final=FOREST),
    "stack with a forest and inputs": block("stacking", *MEMBERS, final=FOREST, passthrough=True),
}


@pytest.fixture(scope="module")
def cache():
    return Cache()


def inner_folds(data):
    return [(data.training_rows(split), held_out) for split, held_out in data.inner(ALL_ROWS)]


def assert_agreement(record, n_classes, cache):
    run = train(mixed_frame(90, n_classes), record, cache, folds=3)
    data = run.problem.data
    planned = answer_compiled(run.model, data.X)

    estimator = estimator_for(run.root, run.problem).set_params(cv=inner_folds(data))
    estimator.fit(data.X, data.y)
    if not n_classes:
        assert estimator.predict(data.X) == pytest.approx(planned.predictions, rel=1e-9)
        return
    labels = [None if label == ABSTAIN else label for label in planned.labels]
    assert estimator.predict(data.X).tolist() == labels
    assert estimator.predict_proba(data.X) == pytest.approx(planned.values, abs=1e-9)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("weights", WEIGHTS, ids=str)
def test_votes_agree_under_every_weighting(weights, task, cache):
    for rule in ("soft" if TASKS[task] else "mean", "median"):
        assert_agreement(block("voting", *MEMBERS, rule=rule, weights=weights), TASKS[task], cache)


@pytest.mark.filterwarnings("ignore:Raw scores")
@pytest.mark.parametrize("task", TASKS)
def test_votes_agree_under_every_rule(task, cache):
    for name, rule in RULES.items():
        if rule.suits(TASKS[task]):
            assert_agreement(block("voting", *MEMBERS, rule=name), TASKS[task], cache)


@pytest.mark.parametrize(
    "options",
    [
        {"rule": "k_of_n", "k": 1, "pos_label": "no"},
        {"rule": "unanimous", "fallback": True},
        {"weights": [[1, 3], [2, 1], [1, 1]]},
    ],
)
def test_votes_agree_on_their_options(options, cache):
    assert_agreement(block("voting", *MEMBERS, **options), 2, cache)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("name", LEARNING_COMBINERS)
def test_gates_and_stacks_agree(name, task, cache):
    assert_agreement(LEARNING_COMBINERS[name], TASKS[task], cache)


def test_a_tuned_threshold_is_the_cheapest_on_the_estimators_held_out_answers():
    decision = {"tuned": True, "miss_cost": 4}
    run = train(mixed_frame(90), LINEAR | {"decision": decision}, folds=3)
    data = run.problem.data
    estimator = estimator_for(run.root, run.problem)
    held_out = cross_val_predict(
        estimator, data.X, data.y, cv=inner_folds(data), method="predict_proba"
    )
    positive = run.problem.positive
    cheapest = cheapest_threshold(
        held_out[:, positive], data.y == positive, false_alarm_cost=1, miss_cost=4
    )
    assert run.threshold == pytest.approx(cheapest)
