import io
import os
import pickle
import subprocess
import sys

import pandas as pd
import pytest

from tests.making import LINEAR, TREE, VOTE, block, mixed_frame, train
from workbench.data.reading.tables import read_table
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record
from workbench.model.export import export
from workbench.model.problem.building import build_problem
from workbench.model.problem.setup import Setup
from workbench.model.training.training import Training
from workbench.runtime.errors import UserError


def exported(run):
    return pickle.loads(export.pickle_bytes(run))


@pytest.mark.parametrize("labels", [[1, 7], [True, False], ["007", "010"], [0.5, 1.5]])
def test_the_export_answers_in_the_users_own_labels(labels):
    frame = mixed_frame()
    frame["y"] = frame.y.map({"no": labels[0], "yes": labels[1]})
    model = exported(train(frame, TREE, folds=1))
    assert sorted(map(repr, model.classes_.tolist())) == sorted(map(repr, labels))
    reversed_and_upper = frame.iloc[:, ::-1].rename(columns=str.upper)
    assert (model.predict(reversed_and_upper) == frame.y).mean() > 0.8


def test_the_export_describes_itself_and_takes_no_rows():
    frame = mixed_frame()
    model = exported(train(frame, TREE, folds=1))
    assert model.feature_names_in_.tolist() == ["a", "b", "colour", "day"]
    assert {"design", "scores", "versions"} <= set(model.metadata)
    assert model.predict(frame[:0]).shape == (0,)


def with_row_names(text):
    header, *lines = text.splitlines(keepends=True)
    return header + "".join(f"r{number},{line}" for number, line in enumerate(lines, start=1))


LAYOUTS = {
    "a title": lambda text: '"A title\nof two lines"\n\n' + text,
    "row names": with_row_names,
    "a space before a quote": lambda text: text.replace(",red,", ', "red, dark",'),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "no header": lambda text: text.partition("\n")[2],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_read_csv_rereads_the_training_file(layout, tmp_path):
    text = mixed_frame(60).to_csv(index=False, lineterminator="\n")
    path = tmp_path / "training.csv"
    path.write_text(LAYOUTS[layout](text))
    table = read_table(path)
    problem = build_problem(table, Setup(target=table.columns[-1].name, folds=1))
    run = Training(problem, design_from_record(LINEAR), Cache()).run()

    model = exported(run)
    expected = answer_compiled(run.model, problem.data.X).values
    assert model.predict_proba(model.read_csv(path)) == pytest.approx(expected)


def test_a_gap_that_could_be_two_words_warns():
    frame = mixed_frame()
    frame.loc[:5, "colour"] = ""
    model = exported(train(frame, TREE, folds=1))
    by_pandas = pd.read_csv(io.StringIO(frame.to_csv(index=False)))
    with pytest.warns(UserWarning, match="'colour'.*'None'.*blank"):
        model.predict(by_pandas)


@pytest.mark.parametrize("name", ["model.pkl", "model.py"])
def test_the_shown_lines_of_python_run(name, tmp_path):
    frame = mixed_frame(60)
    frame.to_csv(tmp_path / "new.csv", index=False)
    assert export.export_model(train(frame, VOTE, folds=2), tmp_path / name) == 60
    command = [sys.executable, "-c", export.usage(name)]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert printed.count("'yes'") + printed.count("'no'") == 60


def test_an_export_that_predicts_differently_is_not_written(tmp_path, monkeypatch):
    run = train(mixed_frame(), TREE, folds=1)
    wrong_source = export.runtime_source().replace("x > threshold", "x < threshold")
    monkeypatch.setattr(export, "runtime_source", lambda: wrong_source)
    with pytest.raises(UserError, match="differently"):
        export.export_model(run, tmp_path / "model.pkl")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("kind", "holds_rows"), [("knn", True), ("svm", True), ("tree", False)])
def test_training_rows_inside_an_export_are_declared(kind, holds_rows):
    run = train(mixed_frame(60), block("voting", block(kind), LINEAR), folds=1)
    assert exported(run).metadata["contains_training_rows"] is holds_rows


def test_reading_a_foreign_pickle_runs_nothing(tmp_path):
    class FolderMaker:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    path = tmp_path / "other.pkl"
    path.write_bytes(pickle.dumps(FolderMaker()))
    with pytest.raises(UserError, match=r"other\.pkl"):
        export.read_export(path)
    assert not (tmp_path / "made").exists()
