from dataclasses import replace

from tests.making import FOREST, TREE, VOTE, block, mixed_frame, table_of
from tests.ui.driving import design, settle, train, wait_until
from workbench.model.design.design import Place
from workbench.model.design.design_json import design_from_record


def test_editing_during_training_is_safe_and_stop_frees_the_window(window):
    design(window, VOTE)
    window.trainer.train()
    window.session.edit_design(
        "Add", window.session.design.add(design_from_record(TREE).root, Place())
    )
    settle(window)
    earlier = window.trainer.run
    assert len(earlier.members) == 3 and window.trainer.stale and window.trainer.fits_needed == 6
    design(window, block("adaboost", n_estimators=20_000))
    window.trainer.train()
    wait_until(lambda: window.trainer.live.lines)
    window.toolbar.buttons["stop"].click()
    assert (
        window.trainer.live is None
        and window.toolbar.buttons["train"].isEnabled()
        and window.trainer.run is earlier
    )


def test_an_old_runs_row_edits_are_not_applied_to_other_rows(window):
    window.session.edit_setup("Exclude", excluded=(1, 2))
    train(window, FOREST)
    window.opening.adopt(table_of(mixed_frame(seed=1)))
    window.trainer.restore(replace(window.trainer.records[0], run=None))
    assert window.session.document.setup.excluded == ()
