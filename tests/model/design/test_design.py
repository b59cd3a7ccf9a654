import json

import pytest

from tests.making import ADABOOST, FOREST, LINEAR, TREE, VOTE, block, mixed_frame, problem_of, train
from workbench.model.design.blocks import CATALOGUE, spec
from workbench.model.design.check import check, refusal
from workbench.model.design.design import Block, Design, Place
from workbench.model.design.design_json import (
    design_from_record,
    design_from_text,
    design_record,
    named_design,
    templates,
)
from workbench.model.design.findings import Level
from workbench.runtime.errors import UserError


def kinds(design):
    return [each.kind for each in design.blocks()]


def test_edits():
    design = design_from_record(VOTE)
    vote, (linear, ada, forest) = design.root, design.root.members
    assert kinds(design.move(linear.uid, Place(vote.uid, 2))) == [
        "voting",
        "adaboost",
        "linear",
        "random_forest",
    ]
    assert design.move(linear.uid, Place(ada.uid)).find(ada.uid).members == (linear,)
    assert kinds(design.wrap(forest.uid, Block("bagging")).remove(ada.uid)) == [
        "voting",
        "linear",
        "bagging",
        "random_forest",
    ]
    assert kinds(Design(linear).add(Block("tree"), Place())) == ["voting", "linear", "tree"]
    assert design.add(Block("random_forest"), Place()).root.members[-1].seed != forest.seed


def test_json_keeps_everything():
    named = {**TREE, "name": "mine", "enabled": False}
    record = block(
        "voting",
        named,
        FOREST,
        FOREST,
        block("stacking", LINEAR, final=ADABOOST),
        weights=[1, [1, 2], 0.5, 2],
        rule="borda",
    )
    design = design_from_record(record | {"decision": {"tuned": True, "miss_cost": 5}})
    saved = design_record(design)
    assert design_record(design_from_text(json.dumps(saved).encode("utf-16"), "d")) == saved
    assert (
        saved["params"]["weights"] == [1, [1, 2], 0.5, 2]
        and design.root.members[1].seed != design.root.members[2].seed
    )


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
        ('{"block": "bagging", "members": [' * 9 + '{"block": "tree"}' + "]}" * 9, "deeper"),
    ],
    ids=range(11),
)
def test_a_bad_design_names_its_fault(text, cause):
    with pytest.raises(UserError, match=cause):
        design_from_text(text, "d.json")


@pytest.mark.parametrize(
    ("record", "classes", "cause", "stops"),
    [
        (block("naive_bayes"), 0, "only predict classes", True),
        (block("voting", rule="or"), 3, "two classes", True),
        (block("voting", rule="soft"), 0, "for classes", True),
        (block("voting", rule="k_of_n", k=4), 2, "only 3", True),
        (block("adaboost", block("voting", rule="unanimous")), 2, "answer for every row", True),
        (block("adaboost", block("voting", rule="unanimous")), 0, "for classes", True),
        (block("linear", class_weight={"maybe": 2}), 2, "'maybe' is not a class", True),
        ({"block": "stacking", "members": []}, 2, "no members", True),
        (block("voting", rule="score"), 2, "Borda", False),
        (block("voting", weights="training_accuracy"), 2, "overfits", False),
    ],
)
def test_what_is_unsound_is_found_before_training(record, classes, cause, stops):
    (finding,) = check(design_from_record(record), problem_of(mixed_frame(60, classes)))
    assert cause in finding.text and finding.stops_training == stops


def test_drops_are_judged_by_the_same_check():
    design, problem = (
        design_from_record(block("voting", block("bagging"), LINEAR)),
        problem_of(mixed_frame(60, 0)),
    )
    bag, linear = design.root.members
    assert refusal(design, Block("voting"), Place(bag.uid), problem) == ""
    assert "only predict classes" in refusal(design, Block("naive_bayes"), Place(bag.uid), problem)
    assert "takes no other" in refusal(design, Block("tree"), Place(linear.uid), problem)
    assert "inside itself" in refusal(design, bag, Place(bag.uid), problem)


def test_a_design_that_would_take_hours_is_flagged():
    problem = problem_of(mixed_frame(3000))
    assert [
        finding.level
        for finding in check(
            design_from_record(block("bagging", block("svm"), n_estimators=20_000)), problem
        )
    ] == [Level.COSTLY]
    assert check(named_design("starter"), problem) == []


def test_without_the_extra_a_booster_still_opens_and_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(spec, "_installed", lambda _: False)
    assert not CATALOGUE["xgboost"].available
    assert "--with boosters" in check(named_design("xgboost"), None)[0].text


@pytest.mark.parametrize("name", templates())
def test_templates_train(name):
    assert train(mixed_frame(120), templates()[name].design, folds=2).result.scores["auc"] > 0.7


def test_class_weights_by_label_apply_inside_a_vote():
    plain, weighted = (
        train(mixed_frame(), block("voting", block("linear", class_weight=w), LINEAR))
        for w in (None, {"yes": 30})
    )
    assert weighted.result.scores["recall"] > plain.result.scores["recall"] + 0.05
