import pytest

from tests.making import FOREST, LINEAR, block
from tests.ui.driving import design, panel, settle, train
from workbench.ui.panels.page import Page
from workbench.ui.panels.registry import Tab, View

OF_VOTES = View("votes", "Votes", "", applies_to=lambda selected: selected.kind == "voting")
OF_FORESTS = View("bags", "Bags", "", applies_to=lambda selected: selected.kind == "random_forest")
OF_ANY = View("any", "Any", "")


@pytest.fixture
def page(window):
    design(window, block("voting", LINEAR, FOREST))
    made = Page(Tab("Inside", [OF_VOTES, OF_FORESTS, OF_ANY], follows_block=True), window.session)
    made.setParent(window)
    return made


def select(window, kind):
    blocks = {found.kind: found for found in window.session.design.blocks()}
    window.session.select_block(blocks[kind].uid)


def offered(page):
    return [view for view, button in page.buttons.items() if not button.isHidden()]


def test_the_page_follows_the_selected_block(window, page):
    assert offered(page) == [OF_VOTES, OF_ANY]
    select(window, "linear")
    assert page.view is OF_ANY
    select(window, "random_forest")
    assert page.block_name.text() == "Random forest"
    assert offered(page) == [OF_FORESTS, OF_ANY]
    assert page.view is OF_FORESTS


def test_a_chosen_view_stays_for_every_block_that_it_suits(window, page):
    page.buttons[OF_ANY].click()
    select(window, "random_forest")
    assert page.view is OF_ANY


@pytest.mark.parametrize("name", ["training", "bags", "weights"])
def test_training_leaves_the_user_on_a_view_that_fills_in(window, name):
    design(window, block("voting", FOREST, block("adaboost", n_estimators=3)))
    panel(window, name)
    train(window)
    assert window.tabs.current == name


def test_training_shows_its_curves_and_then_its_results(window):
    design(window, FOREST)
    window.trainer.train()
    assert window.tabs.current == "training"
    settle(window)
    assert window.tabs.current == "results"
    window.tabs.show_tab("inside")
    assert window.tabs.current == "bags"


def test_selecting_a_block_during_training_keeps_inside_on_show(window):
    design(window, block("voting", LINEAR, FOREST))
    window.trainer.train()
    select(window, "linear")
    settle(window)
    assert window.tabs.currentWidget() is window.tabs.pages["inside"]
