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
