import pytest

from tests.making import TREE, VOTE, block, mixed_frame
from tests.ui.driving import act, design, kinds, settle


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


@pytest.mark.parametrize(
    ("before", "command", "arguments"),
    [
        (TREE, "add", ["voting"]),
        (TREE, "add", ["linear"]),
        (TREE, "wrap", ["voting"]),
        (TREE, "duplicate", []),
        (block("stacking", TREE), "change_to", ["voting"]),
    ],
)
def test_a_new_vote_has_automatic_weights(window, before, command, arguments):
    design(window, before)
    getattr(window.designer.commands, command)(*arguments)
    assert window.session.design.root.params == {"weights": "auto"}


def test_reset_gives_a_vote_the_settings_of_a_new_one(window):
    design(window, block("voting", TREE, rule="majority"))
    window.inspector.reset.click()
    assert window.session.design.root.params == {"weights": "auto"}
    assert not window.inspector.reset.isEnabled()


def test_names_stand_through_undo_save_and_reopen(window, make_window, answers, tmp_path):
    def names(shown):
        return [card.title_lines for card in shown.designer.view.cards.layout.cards[1:]]

    design(window, block("voting", TREE, TREE))
    window.session.select_block(window.session.design.root.members[0].uid)
    window.designer.commands.duplicate()
    expected = [["Decision tree"], ["Decision tree 3"], ["Decision tree 2"]]
    assert names(window) == expected

    window.designer.commands.remove()
    act(window, "undo")
    answers.append(tmp_path / "p.ewb")
    act(window, "save")
    reopened = make_window()
    reopened.opening.open_path(tmp_path / "p.ewb")
    settle(reopened)
    assert names(reopened) == expected


def test_a_threshold_can_be_cleared_where_it_does_not_apply(open_frame):
    window = open_frame(mixed_frame(classes=0))
    design(window, TREE | {"decision": {"threshold": 0.3}})
    window.designer.block_menu.clear_threshold.trigger()
    assert not window.session.design.decision.applies
    assert not window.designer.block_menu.clear_threshold.isEnabled()
