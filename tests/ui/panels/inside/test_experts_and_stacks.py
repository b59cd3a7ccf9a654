import numpy as np
import pytest

from tests.making import ADABOOST, LINEAR, TREE, VOTE, block, mixed_frame
from tests.ui.driving import cells, choose, panel, settle, train
from workbench.engine.trees.walk import answer_compiled


def figure(text):
    return float(text.rstrip("%").replace("−", "-").replace(",", ""))


def answers(run):
    return answer_compiled(run.model, run.problem.data.X).values


@pytest.mark.parametrize("classes", [0, 2])
def test_an_expert_selects_its_rows_and_the_first_is_worked_through(open_frame, classes):
    window = open_frame(mixed_frame(classes=classes))
    run = train(window, block("experts", LINEAR, TREE, alpha=0.1))
    experts = panel(window, "experts")
    assert experts.map.picture.stage.plane.is_curve == (classes == 0)

    line = experts.table.items.index(1, 0)
    experts.table.setCurrentIndex(line)
    experts.table.clicked.emit(line)
    settle(window)
    led = np.flatnonzero(run.model.gate.shares(run.problem.data.X).argmax(axis=1) == 1)
    assert np.array_equal(window.session.rows, led)
    expected = answers(run)[led[0], -1] * (100 if classes else 1)
    assert figure(cells(experts.table)[-1][-1]) == pytest.approx(expected, abs=0.06)


def test_a_stack_works_through_the_typed_row_for_the_chosen_class(open_frame):
    window = open_frame(mixed_frame(classes=3))
    run = train(window, block("stacking", LINEAR, TREE, final=TREE, passthrough=True))
    stack = panel(window, "stack")
    stack.row_box.setValue(12)
    choose(window, stack.shown_class, "mid <b>")
    expected = 100 * answers(run)[11, run.problem.class_names.index("mid <b>")]
    assert figure(cells(stack.table)[-1][-1]) == pytest.approx(expected, abs=0.06)
    assert [bar.name for bar in stack.leaning.shown[:2]] == [
        run.titles[member.uid] for member in run.members
    ]
    assert {bar.name for bar in stack.leaning.shown[2:]} == {"a", "b", "colour", "day"}


def test_the_map_follows_the_selected_block(window):
    run = train(window, block("stacking", LINEAR, ADABOOST))
    block_map = panel(window, "map")
    for member, node in zip(run.members, run.model.members, strict=True):
        window.session.select_block(member.uid)
        settle(window)
        surface = block_map.map.shade.surface
        assert surface.answer.values == pytest.approx(answer_compiled(node, surface.plane.X).values)
    window.session.select_rows(np.array([4]))
    settle(window)
    chance = answer_compiled(node, run.problem.data.X).values[4, 1]
    assert f"{chance:.1%}" in block_map.row_words.text()


def test_training_curves_follow_the_selected_block(window):
    run = train(window, VOTE)
    curves = panel(window, "training")
    window.session.select_block(run.root.uid)
    settle(window)
    assert {series.name for series in curves.errors.series} == {
        run.titles[uid] for uid in run.results
    }
    linear, adaboost, _ = run.members
    window.session.select_block(adaboost.uid)
    settle(window)
    assert curves.detail.series[0].y == pytest.approx(run.histories[adaboost.uid].alphas)
    window.session.select_block(linear.uid)
    settle(window)
    (series,) = curves.errors.series
    assert series.y == pytest.approx(1 - run.results[linear.uid].by_fold["accuracy"])
    assert not curves.detail.isVisible()
