"""What the release stored opens whole, and stays whole when it is saved again."""

import importlib.util
import json
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest

from tests.model.project.released import (
    FIXTURES,
    NAMES,
    WITH_RUNS,
    as_floats,
    as_json,
    expected_of,
    folder_of,
    project_path,
)
from workbench.data.table import ReadOptions
from workbench.engine.trees.walk import answer_compiled
from workbench.model.design.blocks import CATALOGUE
from workbench.model.design.design_json import design_record, load_design
from workbench.model.export.export import model_state, read_export
from workbench.model.problem.setup import Setup
from workbench.model.project.document import Document
from workbench.model.project.project import open_project
from workbench.model.scoring.scoring import score_file
from workbench.model.training.verdict import judge
from workbench.model.training.verdict_wording import verdict_in_words

MISCOUNTED_UNDER_ABSTENTION = ("recall", "f1", "balanced_accuracy")


def assert_scores_kept(scores, expected):
    expected = as_floats(expected)
    if expected.get("coverage", 1) < 1:
        for name in MISCOUNTED_UNDER_ABSTENTION:
            expected.pop(name, None)
    assert {name: scores[name] for name in expected} == pytest.approx(expected, nan_ok=True)


def test_the_fixtures_hold_every_block_of_the_release():
    design = open_project(project_path("two-classes")).document.design
    kinds = {block.kind for block in design.blocks()}
    assert len(kinds) == 17
    assert kinds <= set(CATALOGUE)


@pytest.mark.parametrize("name", NAMES)
def test_the_table_edits_and_design_are_kept(stored, name):
    document = open_project(stored(name)).document
    expected = expected_of(name)
    columns = {
        column.name: {"type": column.type, "cells": column.texts().tolist()}
        for column in document.table.columns
    }
    assert columns == expected["columns"]
    options = expected["options"]
    options["gap_words"] = tuple(options["gap_words"])
    assert document.table.options == ReadOptions(**options)
    setup = expected["setup"]
    setup["excluded"] = tuple(setup["excluded"])
    setup["corrections"] = tuple(map(tuple, setup["corrections"]))
    assert document.setup == Setup(**setup)
    assert design_record(document.design) == expected["design"]
    assert design_record(load_design(folder_of(name) / "design.json")) == expected["design"]


@pytest.mark.parametrize("name", NAMES)
def test_the_list_of_runs_is_kept(stored, name):
    records = open_project(stored(name)).records
    for record, expected in zip(records, expected_of(name)["history"], strict=True):
        assert record.name == expected["name"]
        assert record.when == expected["when"]
        assert record.how_checked == expected["how_checked"]
        assert design_record(record.design) == expected["design"]
        assert (record.run is not None) == expected["has_models"]
        assert_scores_kept(record.scores, expected["scores"])


@pytest.mark.parametrize("name", WITH_RUNS)
def test_the_run_keeps_its_predictions_and_results(stored, name):
    run = open_project(stored(name)).run
    expected = expected_of(name)["run"]
    answer = answer_compiled(run.model, run.problem.data.X)
    np.testing.assert_allclose(answer.values, expected["values"], rtol=1e-9, atol=1e-12)
    assert expected["labels"] is None or answer.labels.tolist() == expected["labels"]
    assert run.result.answer.predictions == pytest.approx(expected["held_out"])
    assert run.problem.rows.tolist() == expected["rows"]
    assert run.complete == expected["complete"]
    assert run.threshold == pytest.approx(expected["threshold"])
    assert run.all_notices == expected["notices"]
    assert (run.test_scores() is None) == (expected["test_scores"] is None)
    assert_scores_kept(run.test_scores(), expected["test_scores"] or {})
    results = {run.titles[uid]: result for uid, result in run.results.items()}
    assert set(results) == set(expected["scores"])
    for title, scores in expected["scores"].items():
        assert_scores_kept(results[title].scores, scores)


@pytest.mark.parametrize("name", WITH_RUNS)
def test_the_run_keeps_its_settings_and_curves(stored, name):
    run = open_project(stored(name)).run
    expected = expected_of(name)["run"]
    for block in run.design.blocks():
        settings = as_json(block.settings(run.problem.task))
        assert settings.items() >= expected["settings"][run.titles[block.uid]].items()
    lengths = {
        run.titles[uid]: {split: len(curve) for split, curve in curves.items()}
        for uid, curves in run.curves.items()
    }
    assert lengths == expected["curves"]


def test_every_variants_weight_history_replays(stored):
    variants = set()
    for name in WITH_RUNS:
        run = open_project(stored(name)).run
        histories = {run.titles[uid]: history for uid, history in run.histories.items()}
        expected_histories = expected_of(name)["run"]["histories"]
        assert set(histories) == set(expected_histories)
        for title, expected in expected_histories.items():
            history = histories[title]
            variants.add(history.variant)
            assert len(history) == expected["rounds"]
            assert history.times_missed(len(history)).tolist() == expected["times_missed"]
            for rounds, weights in expected["weights"].items():
                assert history.weights(int(rounds)) == pytest.approx(weights)
    assert variants == {"discrete", "real", "linear", "square", "exponential"}


@pytest.mark.parametrize("name", WITH_RUNS)
def test_a_run_matches_the_document_only_if_it_did(stored, name):
    project = open_project(stored(name))
    matches = Document.of_run(project.run).for_training() == project.document.for_training()
    assert matches == (name not in ("many-classes", "other-table"))
    assert project.records[-1].run is project.run


def test_a_search_is_still_said_to_have_chosen_the_weights(stored):
    design = open_project(stored("numbers")).document.design
    assert design.searched
    assert design.root.weights_searched


def test_recall_counts_the_rows_that_got_no_answer(stored):
    record = open_project(stored("two-classes")).records[2]
    run = record.run
    is_positive = run.y == run.problem.positive
    is_caught = run.result.answer.labels == run.problem.positive
    fold = run.problem.data.fold[run.rows]
    recalls = [is_caught[is_positive & (fold == number)].mean() for number in run.folds]
    assert record.scores["recall"] == pytest.approx(np.mean(recalls))
    assert record.scores["recall"] < expected_of("two-classes")["history"][2]["scores"]["recall"]


def test_the_baseline_answers_the_one_class_that_it_names(stored):
    run = open_project(stored("many-classes")).run
    assert set(run.baseline.answer.labels) == {run.problem.data.commonest_class}


@pytest.mark.parametrize("name", ["two-classes", "many-classes", "numbers"])
def test_a_project_and_its_export_score_a_file_alike(stored, name):
    folder = folder_of(name)
    states = [model_state(open_project(stored(name)).run), read_export(folder / "export.pkl")]
    rows = expected_of(name)["run"]["rows"]
    last_values = np.array(expected_of(name)["run"]["values"])[:, -1]
    for state in states:
        scored = score_file(state, folder / "data.csv")
        assert np.asarray(scored.columns[-1], dtype=float)[rows] == pytest.approx(last_values)


@pytest.mark.parametrize("name", ["two-classes", "numbers"])
def test_the_released_exports_predict_by_themselves(name, tmp_path):
    folder = folder_of(name)
    with zipfile.ZipFile(folder / "export-py.zip") as archive:
        archive.extractall(tmp_path)
    spec = importlib.util.spec_from_file_location("export", tmp_path / "export.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    frame = pd.read_csv(folder / "data.csv", keep_default_na=False, na_values=[""])
    for model in (module.load(), pickle.loads((folder / "export.pkl").read_bytes())):
        assert list(model.predict(frame)) == pytest.approx(expected_of(name)["exported"])


def test_the_fits_of_the_released_engine_are_dropped(stored):
    assert open_project(stored("numbers")).run.fits == {}


def test_nested_ensembles_under_a_threshold_open_whole():
    folder = FIXTURES / "format-1"
    project = open_project(folder / "project.ewb")
    expected = json.loads((folder / "expected.json").read_text())
    run = project.run
    assert project.document.table.rows == 60
    assert project.document.setup.excluded == (3,)
    assert run.result.scores == pytest.approx(expected["scores"])
    verdict = verdict_in_words(judge(run, "auc"))
    assert verdict.split(", 95%")[0] == expected["verdict"].split(", 95%")[0]
    heaviest = [history.weights(len(history)).max() for history in run.histories.values()]
    assert heaviest == pytest.approx(expected["heaviest"])
    assert design_record(load_design(folder / "design.json")) == design_record(run.design)
    for state in (model_state(run), read_export(folder / "export.pkl")):
        scored = score_file(state, folder / "data.csv")
        assert scored.columns[-1] == pytest.approx(expected["probabilities"])
