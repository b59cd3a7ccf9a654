from tests.making import TREE, VOTE
from tests.ui.driving import design, kinds


def test_wrap_rename_and_collapse(window):
    design(window, TREE)
    commands = window.designer.commands
    commands.rename("<b>mine</b>")
    commands.wrap("adaboost")
    commands.collapse()
    assert kinds(window) == ["adaboost", "tree"]
    assert len(window.designer.view.cards.layout.cards) == 1
    assert window.session.design.root.members[0].name == "<b>mine</b>"


def test_an_ensemble_changes_kind_and_keeps_its_members(window):
    design(window, VOTE)
    members = window.session.design.root.members
    _voting, experts, *_ = window.designer.block_menu.change_to.actions()
    experts.trigger()
    assert window.session.design.root.kind == "experts"
    assert window.session.design.root.members == members
