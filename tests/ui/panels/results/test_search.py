from tests.making import block
from tests.ui.driving import act, cells, design, panel, settle, wait_until

AMPLE_SECONDS = 600


def stop_after_three_trials(window):
    wait_until(lambda: len(window.trainer.trials) >= 3)
    window.trainer.stop_and_keep()
    settle(window)
    return panel(window, "search")


def test_auto_build_fills_the_leaderboard_and_becomes_the_design(window):
    window.designer.build.click()
    search = stop_after_three_trials(window)
    chosen, _, *candidates = cells(search.board)
    run = window.trainer.run
    assert len(candidates) >= 3
    assert chosen[3] == f"{run.result.scores['auc']:.3f}"
    assert sum(1 for line in candidates if line[1]) == max(1, len(run.members))
    assert window.trainer.matches


def test_applying_tuned_settings_can_be_undone(window):
    design(window, block("tree"))
    window.trainer.tune(window.session.design.root.uid, AMPLE_SECONDS)
    stop_after_three_trials(window).apply.click()
    assert "min_samples_leaf" in window.session.design.root.params
    act(window, "undo")
    assert window.session.design.root.params == {}
