from itertools import combinations

import pytest
from PySide6.QtCore import QPointF

from tests.making import FOREST, LINEAR, TREE, VOTE, block
from workbench.model.design.design import Place
from workbench.model.design.design_json import design_from_record
from workbench.ui.designer.arranging import arrange


def layout_of(record, width=900):
    return arrange(design_from_record(record).root, width, height=300)


@pytest.mark.parametrize("width", [0, 900, 3000])
def test_cards_nest_and_never_overlap(width):
    bagged_boosting = block("bagging", block("adaboost", TREE))
    stack = block("stacking", bagged_boosting, FOREST, final=VOTE)
    cards = layout_of(block("voting", *[LINEAR] * 5, stack), width).cards
    for earlier, later in combinations(cards, 2):
        is_inside = any(inner is later.block for inner in earlier.block.walk())
        if is_inside:
            assert earlier.rect.contains(later.rect)
        else:
            assert not earlier.rect.intersects(later.rect)


def test_a_drop_on_a_member_goes_to_its_nearer_side():
    layout = layout_of(block("voting", LINEAR, FOREST))
    vote, _, forest = layout.cards
    step = QPointF(5, 0)
    assert layout.target_at(forest.rect.center() - step).place == Place(vote.block.uid, 1)
    assert layout.target_at(forest.rect.center() + step).place == Place(vote.block.uid, 2)


def test_a_final_model_has_room_for_its_progress_and_a_bags_member_has_none():
    stack = design_from_record(block("stacking", block("bagging", TREE), final=FOREST)).root
    layout = arrange(stack, 900, 300)
    assert layout.card(stack.final.uid).footer is not None
    assert layout.card(stack.members[0].members[0].uid).footer is None
