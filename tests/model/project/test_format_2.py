"""What format 2 stored opens whole, and answers as it did when it was made."""

import json
import pickle
import runpy
import zipfile

import pytest

from tests.fixtures.cases import CASES
from tests.fixtures.make import write_fixture
from tests.fixtures.observing import (
    command_answers,
    command_reasons,
    export_answers,
    project_facts,
    query_answers,
)
from tests.model.project.editing import contents_of
from tests.model.project.released import FIXTURES, as_json
from workbench.model.design.design_json import design_record, load_design
from workbench.model.project.project import open_project, save_project
from workbench.model.training.fold_models import models_by_fold
from workbench.runtime.array_forms import FORM_KEY, FORM_READERS
from workbench.runtime.encoders.registry import ENCODERS
from workbench.runtime.nodes.registry import NODE_KINDS
from workbench.runtime.steps.registry import STEPS

NAMES = ("two-classes", "many-classes", "counts", "prices", "amounts")


@pytest.fixture(params=NAMES)
def folder(request):
    return FIXTURES / f"format-2-{request.param}"


@pytest.fixture
def expected(folder):
    return json.loads((folder / "expected.json").read_text())


@pytest.fixture
def exports(folder, tmp_path):
    with zipfile.ZipFile(folder / "exports.zip") as archive:
        archive.extractall(tmp_path)
    return tmp_path


def assert_holds(found, expected, where=""):
    """A later release may add keys, such as a metric's, but not lose or change one."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(found[key], value, f"{where}/{key}")
    elif isinstance(expected, list):
        assert len(found) == len(expected), where
        for position, value in enumerate(expected):
            assert_holds(found[position], value, f"{where}/{position}")
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, abs=1e-9, nan_ok=True), where
    else:
        assert found == expected, where


def test_all_that_can_be_stored_is_in_a_fixture():
    """If this fails, add a fixture with the new kind. Leave the others as they are."""
    paths = list(FIXTURES.glob("format-2-*/project.ewb"))
    runs = [open_project(path).run for path in paths]
    forms = [form for path in paths for form in contents_of(path)["forms"]]
    assert {node.kind for run in runs for node in run.model.walk()} == set(NODE_KINDS)
    assert {encoder.kind for run in runs for encoder in run.problem.inputs} == set(ENCODERS)
    assert {step.kind for run in runs for step in run.problem.setup.steps} == set(STEPS)
    assert {form[FORM_KEY] for form in forms} == set(FORM_READERS)


def test_the_project_opens_whole_and_stays_so_when_saved_again(folder, expected, tmp_path):
    project = open_project(folder / "project.ewb")
    save_project(project, tmp_path / "again.ewb")
    for each in (project, open_project(tmp_path / "again.ewb")):
        assert_holds(as_json(project_facts(each)), expected["project"])
    design = design_record(load_design(folder / "design.json"))
    assert_holds(as_json(design), expected["project"]["design"])


def test_the_project_and_the_pickle_score_a_file_as_they_did(folder, expected, exports):
    has_intervals = "lower" in expected["answers"]["added"]
    assert "income" in expected["answers"]["drift"]
    for model in (folder / "project.ewb", exports / "export.pkl"):
        found = command_answers(model, folder / "new.csv", exports, has_intervals=has_intervals)
        assert_holds(found, expected["answers"])


def test_the_pickle_gives_the_reasons_that_the_project_gave(folder, expected, exports):
    found = command_reasons(exports / "export.pkl", folder / "new.csv", exports)
    assert_holds(found, expected["reasons"])


@pytest.mark.filterwarnings("ignore::UserWarning")  # of the new category and the larger incomes
def test_the_exports_predict_by_themselves(folder, expected, exports):
    unpickled = pickle.loads((exports / "export.pkl").read_bytes())
    from_source = runpy.run_path(exports / "export.py")["load"](exports / "export.npz")
    for model in (unpickled, from_source):
        assert_holds(export_answers(model, folder / "new.csv"), expected["answers"]["added"])


def test_the_query_answers_as_its_model_did(folder, expected, exports):
    added = expected["imitation"] or expected["answers"]["added"]
    without_ranges = {name: added[name] for name in added.keys() - {"lower", "upper"}}
    query = (exports / "export.sql").read_text(encoding="utf-8")
    assert_holds(query_answers(query, folder / "new.csv"), without_ranges)


def test_fold_models_that_were_left_out_are_fitted_again():
    run = open_project(FIXTURES / "format-2-many-classes" / "project.ewb").run
    assert run.fold_models == ()
    models = models_by_fold(run, run.folds)
    assert [model.kind for model in models.values()] == ["vote", "vote"]


def test_a_fixture_can_be_written_in_todays_format(tmp_path):
    write_fixture(CASES["counts"], tmp_path)
    expected = json.loads((tmp_path / "expected.json").read_text())
    found = project_facts(open_project(tmp_path / "project.ewb"))
    assert_holds(as_json(found), expected["project"])
