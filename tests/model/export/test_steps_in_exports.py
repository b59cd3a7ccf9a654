"""An export takes the raw file, and a project keeps every kind of step."""

import pickle
import runpy

import numpy as np
import pandas as pd
import pytest

from tests.making import LINEAR, mixed_frame, table_of, train
from tests.model.export.every_step import frame_and_steps
from tests.model.scoring.states import taking_rows_as_new
from workbench.data.new_steps import formula_step, merge_step
from workbench.engine.trees.walk import answer_compiled
from workbench.model.export.export import export_files, model_state, read_export
from workbench.model.project.project import Project, open_project, save_project
from workbench.model.scoring.scoring import score_file

pytestmark = pytest.mark.filterwarnings("ignore:.*(training|gaps)")  # of the rows left out


@pytest.fixture(scope="module")
def run():
    frame, steps = frame_and_steps()
    return train(frame, LINEAR, steps=steps, roles={"name": "ignored"}, folds=1)


def written(run, path):
    for name, content in export_files(run, path).items():
        name.write_bytes(content)
    return path


def test_both_kinds_of_export_answer_every_raw_row_as_training_did(run, tmp_path):
    frame, _ = frame_and_steps()
    frame.drop(columns="y").to_csv(tmp_path / "new.csv", index=False)
    expected = answer_compiled(run.model, run.problem.data.X).values
    assert len(expected) < len(frame)
    pickled = pickle.loads(written(run, tmp_path / "m.pkl").read_bytes())
    module = runpy.run_path(str(written(run, tmp_path / "m.py")))["load"]()
    for model in (pickled, module):
        assert set(model.feature_names_in_) == set(frame) - {"y"}
        for read_csv in (pd.read_csv, model.read_csv):
            rows = read_csv(tmp_path / "new.csv")
            answers = model.predict_proba(rows)
            assert len(answers) == len(frame)
            np.testing.assert_allclose(answers[run.problem.rows], expected, atol=1e-12)
            np.testing.assert_allclose(model.predict_proba(rows.iloc[[7]]), answers[[7]])
            assert len(model.predict(rows.iloc[:0])) == 0


def test_a_project_keeps_the_steps(run, tmp_path):
    save_project(Project.of_run(run), tmp_path / "p.ewb")
    problem = open_project(tmp_path / "p.ewb").run.problem
    assert problem.setup.steps == run.problem.setup.steps
    assert problem.pipeline == run.problem.pipeline


def test_the_deepest_formula_comes_back_from_a_project(tmp_path):
    frame = mixed_frame(40)
    step = formula_step("made", "ABS(" * 61 + "VALUE([a])" + ")" * 61, table_of(frame))
    run = train(frame, LINEAR, steps=(step,), folds=1)
    save_project(Project.of_run(run), tmp_path / "p.ewb")
    assert open_project(tmp_path / "p.ewb").document.setup.steps == (step,)


def scored(state, frame, folder):
    frame.to_csv(folder / "new.csv", index=False)
    return score_file(taking_rows_as_new(state), folder / "new.csv")


def test_a_target_changed_by_a_formula_is_computed_for_a_files_scores(tmp_path):
    frame = mixed_frame(60, classes=0)
    step = formula_step("y", "[y] * ([a] + 9)", table_of(frame))
    run = train(frame, LINEAR, steps=(step,), roles={"a": "ignored"}, folds=1)
    state = read_export(written(run, tmp_path / "m.pkl"))
    result = scored(state, frame, tmp_path)
    errors = result.columns[-1] - frame["y"] * (frame["a"] + 9)
    assert result.scores["mae"] == pytest.approx(errors.abs().mean())
    assert scored(state, frame.drop(columns="a"), tmp_path).scores is None


@pytest.mark.parametrize("is_merged", [True, False])
def test_made_classes_are_computed_for_a_files_scores(is_merged, tmp_path):
    frame = mixed_frame(60, classes=4).rename(columns={"y": "grade"})
    table = table_of(frame)
    if is_merged:
        step = merge_step("grade", ["b", "c", "d"], "other", table, name="y")
        truth = np.where(frame["grade"] == "a", "a", "other")
    else:
        step = formula_step("y", '[grade] = "a"', table)
        truth = np.where(frame["grade"] == "a", "1", "0")
    state = model_state(train(frame, LINEAR, steps=(step,), folds=1))
    frame.loc[0, "grade"] = ""
    result = scored(state, frame, tmp_path)
    predictions = result.columns[result.names.index("prediction")]
    assert result.scores["accuracy"] == pytest.approx((predictions == truth)[1:].mean())
    made_already = frame.drop(columns="grade").assign(y=truth)
    accuracy = scored(state, made_already, tmp_path).scores["accuracy"]
    assert accuracy == pytest.approx((predictions == truth).mean())
