import json

import pytest

from tests.making import ADABOOST, FOREST, LINEAR, TREE, block, mixed_frame, train
from workbench.model.design.design_json import (
    design_from_record,
    design_from_text,
    design_record,
    templates,
)
from workbench.runtime.errors import UserError

NESTED_NINE_DEEP = '{"block": "bagging", "members": [' * 9 + '{"block": "tree"}' + "]}" * 9
ABSURD_NUMBERS = ["9" * 5_000, "NaN", "Infinity", "-Infinity", "1e999"]


def test_json_keeps_everything():
    weights = [1, [1, 2], 0.5, 2]
    disabled = TREE | {"name": "mine", "enabled": False}
    stack = block("stacking", LINEAR, final=ADABOOST)
    vote = block("voting", disabled, FOREST, FOREST, stack, weights=weights, rule="borda")
    design = design_from_record(vote | {"decision": {"tuned": True, "miss_cost": 5}})
    saved = design_record(design)
    reloaded = design_from_text(json.dumps(saved).encode("utf-16"), source="d.json")
    assert design_record(reloaded) == saved
    assert saved["params"]["weights"] == weights
    _, forest, twin, _ = design.root.members
    assert forest.seed != twin.seed


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"block": "tree",}', "line 1"),
        ("[" * 100_000, "not a design"),
        ("[]", "must be an object"),
        ('{"block": "forest"}', "random_forest"),
        ('{"block": "tree", "max_depth": 2}', "under params"),
        ('{"block": "tree", "params": {"depth": 2}}', "max_depth"),
        ('{"block": "tree", "params": {"max_depth": 2.5}}', "whole number"),
        ('{"block": "adaboost", "params": {"learning_rate": NaN}}', "learning_rate"),
        ('{"block": "tree", "members": [{"block": "tree"}]}', "no members"),
        ('{"block": "voting", "params": {"weights": [1]}}', "3 members"),
        (NESTED_NINE_DEEP, "8 levels"),
    ],
    ids=range(11),
)
def test_a_bad_design_names_its_fault(text, cause):
    with pytest.raises(UserError, match=cause):
        design_from_text(text, source="d.json")


@pytest.mark.parametrize("number", ABSURD_NUMBERS, ids=range(len(ABSURD_NUMBERS)))
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"block": "tree", "params": {"max_depth": X}}', "tree: 'max_depth' .* to 100"),
        ('{"block": "tree", "name": "A", "params": {"random_state": X}}', "A: 'random_state'"),
        ('{"block": "tree", "params": {"class_weight": {"yes": X}}}', "tree: 'class_weight'"),
        ('{"block": "bagging", "params": {"max_samples": X}}', "Bagging: .* 100,000,000"),
        ('{"block": "voting", "params": {"k": X}}', "Voting: 'k' .* 20,000"),
        ('{"block": "voting", "params": {"weights": [1, 1, X]}}', "Voting: 'weights'"),
        ('{"block": "tree", "decision": {"miss_cost": X}}', "'decision'"),
    ],
)
def test_an_absurd_number_is_refused_in_a_short_message(text, message, number):
    with pytest.raises(UserError, match=message) as refusal:
        design_from_text(text.replace("X", number), source="The clipboard")
    assert len(str(refusal.value)) < 300


def test_a_paste_has_the_limit_of_a_file():
    with pytest.raises(UserError, match="1 MB"):
        design_from_text('{"block": "tree"}' + " " * 2**20, source="The clipboard")


@pytest.mark.parametrize("name", templates())
def test_templates_train(name):
    run = train(mixed_frame(120), templates()[name].design, folds=2)
    assert run.result.scores["auc"] > 0.7


def test_class_weights_by_label_apply_inside_a_vote():
    def recall(class_weight):
        vote = block("voting", block("linear", class_weight=class_weight), LINEAR)
        return train(mixed_frame(), vote).result.scores["recall"]

    assert recall({"yes": 30}) > recall(None) + 0.05
