"""A block keeps its title, whatever happens to the others."""

import pytest

from tests.making import LINEAR, TREE, block
from workbench.model.design.design import Block, Place
from workbench.model.design.design_json import design_from_record, design_record
from workbench.model.problem.tasks import CLASSES, NUMBERS
from workbench.runtime.errors import UserError


def titles(design, task=CLASSES):
    return list(design.titles(task).values())[1:]


@pytest.fixture
def vote():
    return design_from_record(block("voting", TREE, TREE))


def test_twins_are_numbered_in_order_and_their_file_holds_no_numbers(vote):
    assert titles(vote) == ["Decision tree", "Decision tree 2"]
    assert not any("number" in member for member in design_record(vote)["members"])


@pytest.mark.parametrize("newcomer", [Block("tree"), design_from_record(TREE).root])
def test_a_block_put_in_front_takes_the_next_number(vote, newcomer):
    added = vote.add(newcomer, Place(vote.root.uid, 0))
    assert titles(added) == ["Decision tree 3", "Decision tree", "Decision tree 2"]


def test_removing_moving_and_wrapping_rename_nothing(vote):
    first, second = vote.root.members
    assert titles(vote.remove(first.uid)) == ["Decision tree 2"]
    moved = vote.move(second.uid, Place(vote.root.uid, 0))
    assert titles(moved) == ["Decision tree 2", "Decision tree"]
    wrapped = vote.wrap(first.uid, Block("voting"))
    assert titles(wrapped) == ["Voting 2", "Decision tree", "Decision tree 2"]


def test_a_block_that_takes_anothers_name_gets_the_number():
    design = design_from_record(block("voting", TREE, LINEAR))
    name = design.titles(NUMBERS)[design.root.members[1].uid]
    renamed = design.change(design.root.members[0].uid, lambda tree: tree.renamed(name))
    assert titles(renamed, NUMBERS) == [f"{name} 2", name]


def test_a_name_that_ends_in_a_number_is_never_given_twice():
    design = design_from_record(block("voting", TREE | {"name": "Decision tree 2"}, TREE, TREE))
    assert titles(design) == ["Decision tree 2", "Decision tree", "Decision tree 3"]


def test_a_design_file_keeps_the_titles(vote):
    added = vote.add(Block("tree"), Place(vote.root.uid, 0))
    assert titles(design_from_record(design_record(added))) == titles(added)


@pytest.mark.parametrize("number", [-1, 1.5, "2", True, 10**9])
def test_a_bad_number_is_refused(number):
    with pytest.raises(UserError, match="'number'"):
        design_from_record(TREE | {"number": number})
