"""Projects in the window: those of the release, and those whose table lies elsewhere."""

from dataclasses import replace

import pytest

from tests.making import LINEAR, mixed_frame
from tests.model.project.released import WITH_RUNS, project_path
from tests.ui.driving import act, cells, design, panel, settle, train
from workbench.model.design.blocks import CATALOGUE
from workbench.runtime.errors import UserError
from workbench.ui.panels.inside.rules import NEEDS_TRAINING

PANELS = (
    "data",
    "results",
    "scores",
    "cut_off",
    "training",
    "map",
    "weights",
    "combine",
    "errors",
    "explain",
    "runs",
)


def open_in(window, path):
    window.opening.open_path(path)
    settle(window)
    return window


@pytest.mark.parametrize("name", WITH_RUNS)
def test_a_released_project_shows_every_panel_and_is_unchanged(make_window, name):
    window = open_in(make_window(), project_path(name))
    for panel_name in PANELS:
        panel(window, panel_name)
    assert window.errors == []
    assert not window.storage.unsaved
    assert window.trainer.stale == (name in ("many-classes", "other-table"))


def test_combine_asks_for_training_where_the_fits_were_dropped(make_window, tmp_path):
    window = open_in(make_window(), project_path("numbers"))
    combine = panel(window, "combine")
    assert combine.rule_names == ["mean"]
    assert combine.caveat.isVisible()
    assert combine.caveat.text() == NEEDS_TRAINING
    assert len(cells(combine.members)) == len(window.trainer.run.members)
    train(window)
    assert "median" in combine.rule_names
    assert combine.caveat.text() != NEEDS_TRAINING


def test_a_value_that_is_no_longer_allowed_stays_until_it_is_changed(make_window, monkeypatch):
    spec = CATALOGUE["gradient_boosting"]
    params = [replace(old, high=30) if old.name == "max_depth" else old for old in spec.params]
    monkeypatch.setitem(CATALOGUE, spec.id, replace(spec, params=tuple(params)))
    window = open_in(make_window(), project_path("untrained"))
    boosting = window.session.design.root.members[1]
    window.session.select_block(boosting.uid)
    settle(window)
    assert not window.storage.unsaved
    assert [finding.block for finding in window.session.findings] == [boosting.uid]
    window.inspector.reset.click()
    settle(window)
    assert window.session.findings == []


@pytest.fixture
def distant_project(window, tmp_path):
    """The window's project, saved too far from data.csv to say where that is."""
    path = tmp_path / "a/b/c/p.ewb"
    path.parent.mkdir(parents=True)
    design(window, LINEAR)
    window.storage.save(path)
    settle(window)
    mixed_frame(90).to_csv(tmp_path / "data.csv", index=False)
    return path


def test_reload_finds_a_distant_table_on_the_machine_that_saved_it(distant_project, make_window):
    window = open_in(make_window(), distant_project)
    act(window, "reload")
    assert window.session.document.table.rows == 90
    assert window.storage.path == distant_project


def test_elsewhere_it_is_protected_and_reload_asks(distant_project, make_window, answers, tmp_path):
    window = make_window()
    window.storage.settings.clear()
    open_in(window, distant_project)
    answers += [tmp_path / "data.csv"] * 2
    act(window, "save_design")
    assert [type(error) for error in window.errors] == [UserError]
    act(window, "reload")
    assert window.session.document.table.rows == 90
    assert window.storage.path == distant_project
