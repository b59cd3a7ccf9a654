import pytest

from tests.making import LINEAR, block, mixed_frame, problem_of
from workbench.model.design.blocks import CATALOGUE, spec
from workbench.model.design.check import check, refusal
from workbench.model.design.design import Block, Place
from workbench.model.design.design_json import design_from_record, named_design
from workbench.model.design.findings import Level

UNANIMOUS = block("voting", rule="unanimous")


def findings_of(record, *, classes=2, rows=60):
    return check(design_from_record(record), problem_of(mixed_frame(rows, classes)))


@pytest.mark.parametrize(
    ("record", "classes", "level", "cause"),
    [
        (block("naive_bayes"), 0, Level.ERROR, "only predict classes"),
        (block("voting", rule="or"), 3, Level.ERROR, "two classes"),
        (block("voting", rule="soft"), 0, Level.ERROR, "for classes"),
        (block("adaboost", UNANIMOUS), 2, Level.ERROR, "answer for every row"),
        (block("adaboost", UNANIMOUS), 0, Level.ERROR, "for classes"),
        (block("stacking", final=UNANIMOUS), 2, Level.ERROR, "answer for every row"),
        (block("linear", class_weight={"maybe": 2}), 2, Level.ERROR, "'maybe'"),
        (block("voting", weights=[1, 1, [1, 2]]), 3, Level.ERROR, "per member and class"),
        (block("voting", rule="k_of_n", k=4), 2, Level.UNFINISHED, "only 3"),
        (block("voting", weights=[0, 0, 0]), 2, Level.UNFINISHED, "weight of 0"),
        ({"block": "stacking", "members": []}, 2, Level.UNFINISHED, "no members"),
        (block("voting", LINEAR), 2, Level.WARNING, "one member"),
        (block("voting", rule="score"), 2, Level.WARNING, "Borda"),
        (block("voting", weights="training_accuracy"), 2, Level.WARNING, "overfits"),
        (block("adaboost", block("tree")), 2, Level.WARNING, "full tree"),
        (LINEAR | {"decision": {"tuned": True}}, 3, Level.WARNING, "threshold"),
    ],
)
def test_what_is_unsound_is_found_before_training(record, classes, level, cause):
    (finding,) = findings_of(record, classes=classes)
    assert finding.level == level
    assert finding.stops_training == (level != Level.WARNING)
    assert cause in finding.text


@pytest.mark.parametrize("kind", CATALOGUE)
def test_every_blocks_defaults_are_allowed(kind):
    block_spec = CATALOGUE[kind]
    for task in block_spec.tasks:
        for name, value in block_spec.settings({}, task).items():
            assert spec.is_same_value(block_spec.param(name).accept(value), value)


def test_drops_are_judged_by_the_same_check():
    design = design_from_record(block("voting", block("bagging"), LINEAR))
    problem = problem_of(mixed_frame(60, classes=0))
    bag, linear = design.root.members

    def refusal_of(dropped, *, into):
        return refusal(design, dropped, Place(parent=into.uid), problem)

    assert refusal_of(Block("voting"), into=bag) == ""
    assert "only predict classes" in refusal_of(Block("naive_bayes"), into=bag)
    assert "takes no other" in refusal_of(Block("tree"), into=linear)
    assert "inside itself" in refusal_of(bag, into=bag)


def test_a_design_that_would_take_hours_is_flagged():
    (finding,) = findings_of(block("bagging", block("svm"), n_estimators=20_000), rows=3_000)
    assert finding.level == Level.COSTLY
    assert check(named_design("starter"), problem_of(mixed_frame(3_000))) == []


def test_without_the_extra_a_booster_still_opens_and_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(spec, "_installed", lambda _: False)
    assert not CATALOGUE["xgboost"].available
    (finding,) = check(named_design("xgboost"), None)
    assert "--with boosters" in finding.text
