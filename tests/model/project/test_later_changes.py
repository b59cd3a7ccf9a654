"""Stored projects, of either format, survive the changes that later versions will make."""

import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from tests.model.project.editing import contents_of, mappings_in, with_contents
from tests.model.project.released import expected_of
from workbench.evaluation.metric_spec import Metric, Task
from workbench.evaluation.metrics import METRICS
from workbench.model.design.blocks import CATALOGUE
from workbench.model.design.blocks.spec import AS_DEFAULT, Param
from workbench.model.design.check import check
from workbench.model.design.design import Block
from workbench.model.design.design_json import design_record
from workbench.model.problem.tasks import CLASSES, NUMBERS
from workbench.model.project.document import Document
from workbench.model.project.migrations.format_1_defaults import DEFAULTS
from workbench.model.project.project import open_project, save_project

ROOT = Path(__file__).parents[3]


@pytest.fixture
def set_params(monkeypatch):
    def set_params(kind, params):
        monkeypatch.setitem(CATALOGUE, kind, replace(CATALOGUE[kind], params=tuple(params)))

    return set_params


@pytest.fixture
def change_param(set_params):
    def change_param(kind, name, **changes):
        params = CATALOGUE[kind].params
        set_params(kind, [replace(old, **changes) if old.name == name else old for old in params])

    return change_param


def first_block(design, kind):
    return next(block for block in design.blocks() if block.kind == kind)


def test_a_new_metric_is_computed_from_the_held_out_answers(stored, monkeypatch):
    path = stored("two-classes")
    metric = Metric(
        title="Mean probability",
        help="Of the second class.",
        compute=lambda tally: tally.answer.values[:, 1].mean(),
        tasks={Task.TWO_CLASSES: 20},
    )
    monkeypatch.setitem(METRICS, "mean_probability", metric)
    project = open_project(path)
    run = project.run
    fold = run.problem.data.fold[run.rows]
    for result in (*run.results.values(), run.baseline):
        means = [result.answer.values[fold == number, 1].mean() for number in run.folds]
        assert result.by_fold["mean_probability"] == pytest.approx(means)
        assert result.scores["mean_probability"] == pytest.approx(np.mean(means))
    assert project.records[-1].scores == run.result.scores
    without_answers = project.records[1]
    assert np.isnan(without_answers.scores["mean_probability"])


def test_a_removed_metric_is_left_out(stored):
    path = stored("two-classes")
    with mock.patch.dict(METRICS):  # unlike monkeypatch, it restores their order
        del METRICS["f1"]
        project = open_project(path)
        assert project.run.problem.leading_metric(project.document.setup.metric) == "auc"
    assert not any("f1" in record.scores for record in project.records)


def test_a_changed_default_does_not_change_a_stored_design(stored, change_param, tmp_path):
    path = stored("two-classes")
    change_param("gradient_boosting", "learning_rate", default=0.2)
    change_param("tree", "max_features", default=1)  # one column, where 1.0 was all
    assert Block("gradient_boosting").settings(CLASSES)["learning_rate"] == 0.2
    save_project(open_project(path), tmp_path / "again.ewb")
    for project in map(open_project, (path, tmp_path / "again.ewb")):
        design = project.document.design
        boosting = first_block(design, "gradient_boosting")
        assert boosting.params == {"max_depth": 2, "n_estimators": 3, "learning_rate": 0.05}
        assert isinstance(first_block(design, "tree").settings(CLASSES)["max_features"], float)
        assert project.document == Document.of_run(project.run)


@pytest.mark.parametrize(
    ("name", "task", "kept"),
    [("numbers", NUMBERS, 0.33), ("untrained", NUMBERS, 0.33), ("two-classes", CLASSES, "sqrt")],
)
def test_a_default_that_depends_on_the_task_is_kept_for_it(stored, change_param, name, task, kept):
    path = stored(name)
    change_param("random_forest", "max_features", default="log2", for_numbers=0.75)
    forest = first_block(open_project(path).document.design, "random_forest")
    assert forest.settings(task)["max_features"] == kept


def test_a_value_outside_a_narrowed_range_opens_and_asks_for_a_change(stored, change_param):
    path = stored("untrained")
    change_param("gradient_boosting", "max_depth", high=30)
    design = open_project(path).document.design
    boosting = first_block(design, "gradient_boosting")
    assert boosting.params == {"max_depth": 90}
    (finding,) = check(design, None)
    assert finding.block == boosting.uid
    assert finding.stops_training
    assert re.search("max_depth.* 30.* 90", finding.text)
    changed = design.change(boosting.uid, lambda block: block.with_params(max_depth=30))
    assert check(changed, None) == []


def test_a_removed_choice_opens_with_its_results(stored, change_param):
    path = stored("many-classes")
    change_param("voting", "rule", choices={"soft": "Soft", "mean": "Mean"})
    run = open_project(path).run
    assert run.root.params["rule"] == "unanimous"
    assert run.result.answer.labels.tolist() == expected_of("many-classes")["run"]["held_out"]
    assert [finding.block for finding in check(run.design, run.problem)] == [run.root.uid]


def test_a_removed_setting_is_dropped(stored, set_params):
    path = stored("two-classes")
    set_params("linear", [param for param in CATALOGUE["linear"].params if param.name != "C"])
    linear = open_project(path).run.root.members[-2]
    assert linear.params == {"class_weight": {"no": 2, "yes": 1}}


def test_a_new_setting_takes_the_value_that_keeps_the_old_behaviour(stored, set_params):
    path = stored("two-classes")
    scaled = Param(
        name="scaled", title="Scaled", help="", kind="bool", default=True, in_older_designs=False
    )
    set_params("knn", [*CATALOGUE["knn"].params, scaled])
    assert Block("knn").settings(CLASSES)["scaled"] is True
    assert first_block(open_project(path).run.design, "knn").settings(CLASSES)["scaled"] is False


def test_each_setting_that_is_newer_than_its_block_says_what_older_designs_did():
    unstated = [
        (kind, param.name)
        for kind, released in DEFAULTS.items()
        for param in CATALOGUE[kind].params
        if param.name not in released and param.in_older_designs is AS_DEFAULT
    ]
    assert unstated == []


def test_a_field_that_has_been_removed_from_its_class_is_ignored(stored, tmp_path):
    path = stored("two-classes")
    contents = contents_of(path)
    # A name from each kind of record.
    signs = {"why_ignored", "skip_lines", "keep_all_rows", "columns", "roles", "enabled", "tuned"}
    signs |= {"searched", "scored_folds", "class_values", "fits_made", "when", "alphas", "labels"}
    for record in mappings_in(contents):
        is_model_node = "kind" in record and "uid" not in record
        if signs & record.keys() and not is_model_node:
            record["long_gone"] = [1, 2]
    project = open_project(with_contents(path, tmp_path / "p.ewb", contents))
    assert design_record(project.document.design) == expected_of("two-classes")["design"]
    assert project.run.result.scores == open_project(path).run.result.scores


RENAMED = ("hide_test", "why_ignored", "fold_models", "miss_counts", "miss_cost", "RunRecord")
SAVE_AGAIN = """
import sys
from workbench.model.problem.setup import Setup
from workbench.model.project.project import open_project, save_project

assert hasattr(Setup(), "hide_test_renamed")
save_project(open_project(sys.argv[1]), sys.argv[2])
"""


def test_renaming_classes_and_fields_leaves_the_format_as_it_is(stored, tmp_path):
    shutil.copytree(ROOT / "workbench", tmp_path / "workbench")
    outside_quotes = re.compile(rf'(?<!")\b({"|".join(RENAMED)})\b(?!")')
    for module in (tmp_path / "workbench").rglob("*.py"):
        source, count = outside_quotes.subn(r"\1_renamed", module.read_text(encoding="utf-8"))
        if count:
            module.write_text(source, encoding="utf-8")
    path = stored("two-classes")
    subprocess.run([sys.executable, "-c", SAVE_AGAIN, path, "after.ewb"], cwd=tmp_path, check=True)
    save_project(open_project(path), tmp_path / "before.ewb")
    assert contents_of(tmp_path / "after.ewb") == contents_of(tmp_path / "before.ewb")
