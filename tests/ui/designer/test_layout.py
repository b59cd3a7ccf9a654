from itertools import combinations

import pytest

from tests.making import FOREST, LINEAR, TREE, VOTE, block
from workbench.model.design.design_json import design_from_record
from workbench.ui.designer.arranging import arrange


@pytest.mark.parametrize("width", [0, 900, 3000])
def test_cards_nest_and_never_overlap(width):
    record = block(
        "voting",
        *[LINEAR] * 5,
        block("stacking", block("bagging", block("adaboost", TREE)), FOREST, final=VOTE),
    )
    cards = arrange(design_from_record(record).root, width, 300).cards
    for first, second in combinations(cards, 2):
        inside = any(each is second.block for each in first.block.walk())
        assert (
            first.rect.contains(second.rect) if inside else not first.rect.intersects(second.rect)
        )


def test_a_final_model_has_room_for_its_progress_and_a_bags_member_has_none():
    stack = design_from_record(block("stacking", block("bagging", TREE), final=FOREST)).root
    layout = arrange(stack, 900, 300)
    assert layout.card(stack.final.uid).footer is not None
    assert layout.card(stack.members[0].members[0].uid).footer is None
