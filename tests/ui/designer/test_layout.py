from itertools import combinations

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QFontMetricsF

from tests.making import FOREST, LINEAR, TREE, VOTE, block
from workbench.model.design.design import Place
from workbench.model.design.design_json import design_from_record
from workbench.model.problem.tasks import CLASSES
from workbench.ui.designer.arranging import arrange
from workbench.ui.designer.lettering import Lettering, wrapped

pytestmark = pytest.mark.usefixtures("qapp")
DOWN = QPointF(0, 5)


def layout_of(record, width=300, compact=False):
    design = design_from_record(record)
    lettering = Lettering(font=QFont(), titles=design.titles(CLASSES), score_width=40)
    return arrange(design.root, width, lettering, compact=compact)


def parts_of(card):
    parts = [card.fold_spot, card.icon, card.title, card.score, card.menu_spot]
    if card.slider:
        parts += [card.slider.track, card.slider.number]
    return [part for part in parts if part and part.width()]


@pytest.mark.parametrize("compact", [False, True])
@pytest.mark.parametrize("width", [0, 300, 900])
def test_cards_nest_and_never_overlap(width, compact):
    bagged_boosting = block("bagging", block("adaboost", TREE))
    stack = block("stacking", bagged_boosting, FOREST, final=VOTE)
    cards = layout_of(block("voting", *[LINEAR] * 5, stack), width, compact).cards
    for earlier, later in combinations(cards, 2):
        is_inside = any(inner is later.block for inner in earlier.block.walk())
        if is_inside:
            assert earlier.rect.contains(later.rect)
            assert not earlier.own.intersects(later.rect)
        else:
            assert not earlier.rect.intersects(later.rect)
    for card in cards:
        assert all(card.own.contains(part) for part in parts_of(card))
        assert not any(one.intersects(other) for one, other in combinations(parts_of(card), 2))


def test_a_drop_on_a_member_goes_to_its_nearer_side():
    layout = layout_of(block("voting", LINEAR, FOREST))
    vote, _, forest = layout.cards
    assert layout.target_at(forest.rect.center() - DOWN).place == Place(vote.block.uid, 1)
    assert layout.target_at(forest.rect.center() + DOWN).place == Place(vote.block.uid, 2)


def test_a_drop_between_members_goes_there_and_one_below_the_design_goes_last():
    layout = layout_of(block("voting", LINEAR, FOREST))
    vote, linear, _ = layout.cards
    in_the_gap = QPointF(100, linear.rect.bottom() + 1)
    assert layout.target_at(in_the_gap).place == Place(vote.block.uid, 1)
    assert layout.target_at(QPointF(100, 2000)).place == Place(vote.block.uid)


def test_a_drop_on_an_inner_ensemble_goes_into_it_except_at_its_edge():
    layout = layout_of(block("voting", block("stacking", TREE, final=LINEAR)))
    vote, stack, _, final = layout.cards
    assert layout.target_at(stack.own.center()).place == Place(stack.block.uid)
    assert layout.target_at(final.rect.center()).place == Place(stack.block.uid, final=True)
    edge = QPointF(100, stack.rect.top() + 1)
    assert layout.target_at(edge).place == Place(vote.block.uid, 0)


def test_a_final_model_has_room_for_its_progress_and_a_bags_member_has_none():
    _, _, tree, final = layout_of(block("stacking", block("bagging", TREE), final=FOREST)).cards
    assert final.score.width() > 0
    assert tree.score.width() == 0


@pytest.mark.parametrize("name", ["Tree", "A long name " * 9 + "2", "x" * 200 + "2"])
def test_a_name_fits_two_lines_and_keeps_its_end(name):
    metrics = QFontMetricsF(QFont())
    lines = wrapped(name, metrics, 120)
    assert len(lines) <= 2
    assert max(map(metrics.horizontalAdvance, lines)) <= 120
    assert lines[0][0] == name[0]
    assert lines[-1][-1] == name[-1]
