from dataclasses import replace

from tests.making import FOREST, LINEAR, TREE, VOTE, block, mixed_frame, table_of
from tests.ui.driving import design, settle, train, wait_until
from workbench.model.design.design import Place
from workbench.model.design.design_json import design_from_record


def test_an_edit_during_training_leaves_that_training_alone(window):
    design(window, VOTE)
    window.trainer.train()
    tree = design_from_record(TREE).root
    window.session.edit_design("Add", window.session.design.add(tree, Place()))
    settle(window)
    assert len(window.trainer.run.members) == 3
    assert window.trainer.stale
    assert window.trainer.fits_needed == 6


def test_stop_frees_the_window_at_once_and_keeps_the_earlier_run(window):
    earlier = train(window, LINEAR)
    design(window, block("adaboost", n_estimators=20_000))
    window.trainer.train()
    wait_until(lambda: window.trainer.live.lines)
    window.toolbar.buttons["stop"].click()
    assert window.trainer.live is None
    assert window.toolbar.buttons["train"].isEnabled()
    assert window.trainer.run is earlier


def test_an_old_runs_row_edits_are_not_applied_to_other_rows(window):
    window.session.edit_setup("Exclude", excluded=(1, 2))
    train(window, FOREST)
    window.opening.adopt(table_of(mixed_frame(seed=1)))
    record_without_its_run = replace(window.trainer.records[0], run=None)
    window.trainer.restore(record_without_its_run)
    assert window.session.document.setup.excluded == ()


def test_another_metric_keeps_the_run_unless_the_design_learns_by_it(window):
    fixed = train(window, block("voting", LINEAR, TREE))
    window.session.edit_setup("Change the metric", metric="recall")
    settle(window)
    assert window.trainer.run is fixed
    assert window.trainer.matches

    for_recall = train(window, block("voting", LINEAR, TREE, weights="held_out"))
    window.session.edit_setup("Change the metric", metric="log_loss")
    assert not window.trainer.matches
    settle(window)
    relearned = window.trainer.run
    assert window.trainer.matches
    assert relearned.fits_made == 0
    assert relearned.vote_weights != for_recall.vote_weights
    assert "The vote's weights were learned for log loss." in relearned.notices
