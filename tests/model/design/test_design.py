from tests.making import VOTE
from workbench.model.design.design import Block, Design, Place
from workbench.model.design.design_json import design_from_record
from workbench.model.problem.tasks import CLASSES

DESIGN = design_from_record(VOTE)
LINEAR, ADABOOST, FOREST = DESIGN.root.members


def kinds(design):
    return [block.kind for block in design.blocks()]


def test_a_move_to_a_later_position_allows_for_the_gap_that_it_leaves():
    moved = DESIGN.move(LINEAR.uid, Place(parent=DESIGN.root.uid, position=2))
    assert kinds(moved) == ["voting", "adaboost", "linear", "random_forest"]


def test_a_block_moves_into_another():
    moved = DESIGN.move(LINEAR.uid, Place(parent=ADABOOST.uid))
    assert moved.find(ADABOOST.uid).members == (LINEAR,)
    assert kinds(moved) == ["voting", "adaboost", "linear", "random_forest"]


def test_wrapping_and_removing():
    edited = DESIGN.wrap(FOREST.uid, Block("bagging")).remove(ADABOOST.uid)
    assert kinds(edited) == ["voting", "linear", "bagging", "random_forest"]


def test_a_second_model_at_the_top_makes_a_vote():
    assert kinds(Design(LINEAR).add(Block("tree"), Place())) == ["voting", "linear", "tree"]


def test_a_twin_gets_a_seed_and_a_title_of_its_own():
    design = DESIGN.add(Block("random_forest"), Place())
    twin = design.root.members[-1]
    assert twin.seed != FOREST.seed
    assert design.titles(CLASSES)[twin.uid] == "Random forest 2"
