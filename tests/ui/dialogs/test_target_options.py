import numpy as np

from tests.making import mixed_frame
from tests.ui.driving import act, cells, choose, panel, settle
from workbench.ui.dialogs.target_options import TargetOptions, TargetScale
from workbench.ui.window.toolbar import TARGET_OPTIONS


def test_exposure_weights_and_directions_are_one_edit(open_frame):
    draws = np.random.default_rng(0)
    frame = mixed_frame().assign(years=draws.random(200), w=draws.random(200))
    window = open_frame(frame.assign(y=draws.poisson(1, 200)))
    before = window.session.document.setup

    choose(window, window.toolbar.task, TARGET_OPTIONS)
    dialog = window.findChild(TargetOptions)
    choose(window, dialog.scale, TargetScale.RATE)
    assert not dialog.go.isEnabled()
    choose(window, dialog.exposure, "years")
    choose(window, dialog.weight, "w")
    assert [line[0] for line in cells(dialog.directions)] == ["a", "b", "day"]
    _, rises, falls = dialog.directions.items.fields
    rises.edit(0, True)
    falls.edit(0, True)
    dialog.go.click()
    settle(window)

    setup = window.session.document.setup
    assert (setup.exposure, setup.weight, setup.rising, setup.falling) == ("years", "w", (), ("a",))
    assert window.toolbar.task.currentText() == "as a rate"
    roles = {line[1]: line[3] for line in cells(panel(window, "data").columns)}
    assert (roles["a"], roles["years"], roles["w"]) == ("falling", "exposure", "weights")
    act(window, "undo")
    assert window.session.document.setup == before


def test_a_suggestion_can_be_followed_undone_and_declined(open_frame):
    frame = mixed_frame(classes=0)
    window = open_frame(frame.assign(y=np.exp(frame.a)))
    bar = window.suggestion
    assert "long tail" in bar.sentence.text()
    bar.follow.click()
    settle(window)
    assert window.session.document.setup.log_target
    assert bar.isHidden()

    act(window, "undo")
    assert not bar.isHidden()
    bar.decline.click()
    assert bar.isHidden()
