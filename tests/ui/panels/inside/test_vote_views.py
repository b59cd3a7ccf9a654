import threading

import pytest

from tests.making import LINEAR, TREE, VOTE, block, mixed_frame
from tests.ui.driving import cells, choose, design, panel, settle, train, wait_until
from workbench.engine.learners import naive_bayes
from workbench.engine.trees.walk import answer_compiled

NESTED = block("voting", block("voting", LINEAR, TREE), block("knn"))


@pytest.mark.parametrize("classes", [0, 3])
def test_the_maps_show_the_models_answers_over_the_chosen_columns(open_frame, classes):
    window = open_frame(mixed_frame(classes=classes))
    run = train(window, VOTE)
    maps = panel(window, "member_maps")
    assert maps.stage.plane.is_curve == (classes == 0)
    choose(window, maps.up, "colour")
    choose(window, maps.across, "day")
    plane = maps.map.stage.plane
    assert plane.columns == ("day", "colour")
    plots = [maps.map, *(thumbnail.map for thumbnail in maps.thumbnails.shown)]
    for plot, node in zip(plots, [run.model, *run.model.members], strict=True):
        expected = answer_compiled(node, plane.X).values
        assert plot.shade.surface.answer.values == pytest.approx(expected)

    choose(window, maps.across, "colour")
    assert maps.map.stage.plane.columns == ("colour", "day")


def test_a_members_map_has_axes_only_while_it_fills_the_panel(window):
    train(window, block("voting", LINEAR, TREE))
    small = panel(window, "member_maps").thumbnails.shown[0].map
    axis = small.plotItem.getAxis("left")
    small.toggle_fill()
    assert axis.isVisible()
    small.toggle_fill()
    assert not axis.isVisible()


def test_a_weight_moves_the_vote_and_asks_no_member_again(window):
    run = train(window, block("voting", LINEAR, TREE))
    maps = panel(window, "member_maps")
    linear = maps.thumbnails.shown[0].map.shade
    weights = window.trainer.shown_weights(run.root.uid)
    window.session.set_weight(run.root.members[1].uid, 0, weights)
    settle(window)
    assert maps.thumbnails.shown[0].map.shade is linear
    assert (maps.map.shade.surface.groups == linear.surface.groups).all()


def test_a_typed_row_is_worked_and_ringed_and_can_hold_the_other_columns(window):
    train(window, VOTE)
    one_row = panel(window, "vote_row")
    one_row.number.setValue(8)
    settle(window)
    assert window.session.rows.tolist() == [7]
    assert one_row.row.worked.row == 7
    maps = panel(window, "member_maps")
    assert maps.row.worked == one_row.row.worked
    assert maps.map.dots.ringed.tolist() == [7]
    choose(window, maps.holding, True)
    assert maps.map.stage.plane.held["day"] == mixed_frame().day[7]


def test_the_views_follow_an_inner_vote(window):
    run = train(window, NESTED)
    inner = run.root.members[0]
    titles = [run.titles[member.uid] for member in inner.members]
    window.session.select_block(inner.uid)
    assert [line[0] for line in cells(panel(window, "member_maps").row.members)] == titles
    assert panel(window, "agreement").agreement.titles == titles

    combine = panel(window, "combine")
    line = combine.rule_names.index("or")
    promised_accuracy = cells(combine.rules)[line][2]
    combine.rules.setCurrentIndex(combine.rules.items.index(line, 0))
    combine.rules.activated.emit(combine.rules.currentIndex())
    settle(window)
    run = window.trainer.run
    assert (run.model.rule, run.model.members[0].rule) == ("soft", "or")
    assert f"{run.results[inner.uid].scores['accuracy']:.3f}" == promised_accuracy


def test_a_square_selects_the_rows_on_which_two_members_differ(window):
    run = train(window, VOTE)
    panel(window, "agreement").grid.clicked(2, 0)
    settle(window)
    first, _, third = (run.results[member.uid].answer.labels for member in run.members)
    assert set(window.session.rows) == set(run.rows[first != third])


def test_a_trained_member_has_its_map_while_another_still_trains(window, monkeypatch):
    may_go_on = threading.Event()
    slow = naive_bayes.NaiveBayesClassifier
    fit = slow.fit

    def held_up(*arguments, **options):
        may_go_on.wait(60)
        return fit(*arguments, **options)

    train(window, LINEAR)
    monkeypatch.setattr(slow, "fit", held_up)
    design(window, block("voting", LINEAR, block("naive_bayes")))
    maps = panel(window, "member_maps")
    window.trainer.train()
    wait_until(lambda: maps.thumbnails.shown and maps.thumbnails.shown[0].map.shade)
    assert maps.thumbnails.shown[1].map.shade is None
    assert maps.map.shade is None
    may_go_on.set()
    settle(window)
    assert maps.map.shade is not None


def test_a_copy_of_the_worked_row_has_whole_class_names(open_frame):
    frame = mixed_frame()
    frame["y"] = frame["y"].astype(str) + ", which is a long name"
    window = open_frame(frame)
    train(window, VOTE)
    table = panel(window, "vote_row").row.members
    answers = table.items.fields[1]
    assert answers.text(0).endswith("…")
    assert set(answers.values()) <= set(frame["y"])
