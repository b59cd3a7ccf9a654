import ast
import io
import json
import os
import pickle
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.making import LINEAR, TREE, VOTE, block, mixed_frame, problem_of, train
from workbench.data.reading.tables import read_table
from workbench.engine.core.members import answer_of, fit_member, to_node
from workbench.engine.core.scope import scoped
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.fits import Cache
from workbench.model.design.blocks import CATALOGUE
from workbench.model.design.check import check
from workbench.model.design.design_json import design_from_record
from workbench.model.export import export
from workbench.model.problem.problem import Setup, build_problem
from workbench.model.training.recipes import estimator_for
from workbench.model.training.training import Training
from workbench.runtime.errors import UserError
from workbench.runtime.nodes import answer_node
from workbench.runtime.rules import RULES

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
FEW = {"n_estimators": 4}
LEAVES = st.sampled_from(
    [
        *(block(kind) for kind in ("linear", "knn", "naive_bayes", "svm", "tree")),
        *(
            block(kind, **FEW)
            for kind in ("random_forest", "extra_trees", "gradient_boosting", "adaboost", "bagging")
        ),
        block("gradient_boosting", loss="huber", class_weight="balanced", max_leaf_nodes=4, **FEW),
        block("knn", weights="distance", n_neighbors=3),
        block("neural_net", max_iter=2),
        block("svm", kernel="linear"),
    ]
)


def ensembles(inner):
    members, rules = st.lists(inner, min_size=1, max_size=2), st.sampled_from(list(RULES))
    weights = st.sampled_from(["equal", "held_out", "greedy", "training_accuracy"])
    return st.one_of(
        st.builds(lambda m, r, w: block("voting", *m, rule=r, weights=w), members, rules, weights),
        st.builds(
            lambda m, f, p: block("stacking", *m, final=f, passthrough=p),
            members,
            st.none() | LEAVES,
            st.booleans(),
        ),
        st.builds(
            lambda m, s: block("experts", *m, specialise=s, max_iter=1), members, st.booleans()
        ),
        st.builds(
            lambda m, r, c: block("bagging", m, n_estimators=2, rule=r, max_features=c),
            inner,
            rules,
            st.sampled_from([0.5, 1.0]),
        ),
        st.builds(
            lambda m, a, r: block("adaboost", m, n_estimators=2, algorithm=a, resample=r),
            inner,
            st.sampled_from(["discrete", "real"]),
            st.booleans(),
        ),
    )


@settings(max_examples=int(os.environ.get("WORKBENCH_EXAMPLES", 40)))
@given(
    record=LEAVES | ensembles(LEAVES) | ensembles(ensembles(LEAVES)),
    classes=st.sampled_from([0, 2, 3]),
    seed=st.integers(0, 99),
    rare=st.booleans(),
)
def test_any_valid_design_exports_what_the_engine_predicts_on_any_number_of_threads(
    record, classes, seed, rare
):
    frame = mixed_frame(45, classes, seed)
    if rare and classes:
        frame.loc[0, "y"] = "rare"
    problem, design = problem_of(frame, folds=1), design_from_record(record)
    assume(not any(finding.stops_training for finding in check(design, problem)))
    sample = problem.data.sample(np.arange(45))
    with scoped(listener=lambda *_: None):
        fitted = fit_member(estimator_for(design.root, problem), sample)
    by_engine, lowered = (
        answer_of(fitted, sample.X, sample.classes),
        answer_node(to_node(fitted, sample.classes), sample.X),
    )
    np.testing.assert_allclose(lowered.values, by_engine.values, rtol=1e-6, atol=1e-7)
    run = Training(problem, design, Cache()).run()
    with scoped(threads=1):
        serial = Training(problem, design, Cache()).run()
    assert np.array_equal(run.result.answer.values, serial.result.answer.values)
    model, raw = (
        pickle.loads(export.pickle_bytes(run)),
        pd.read_csv(io.StringIO(frame.to_csv(index=False))),
    )
    expected = answer_compiled(serial.model, problem.data.X)
    np.testing.assert_allclose(
        model.predict_proba(raw) if classes else model.predict(raw)[:, None],
        expected.values,
        rtol=1e-9,
    )
    if classes:
        assert model.predict(raw).tolist() == [
            [*problem.labels(), None][at] for at in expected.labels
        ]


def test_the_runtimes_modules_can_be_joined():
    tree = ast.parse(export.runtime_source(), feature_version=(3, 9))
    names = [node.name for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    names += [
        target.id for node in tree.body if isinstance(node, ast.Assign) for target in node.targets
    ]
    assert [name for name, count in Counter(names).items() if count > 1] == []


def other_python():
    found = [
        os.environ.get("WORKBENCH_OTHER_PYTHON"),
        *sorted(Path.home().glob(".pyenv/versions/3.9*/bin/python")),
    ]
    found += [
        shutil.which(f"python3.{minor}")
        for minor in (9, 10, 12, 13, 11)
        if minor != sys.version_info.minor
    ]
    return next(
        (
            path
            for path in found
            if path and subprocess.run([path, "-V"], capture_output=True).returncode == 0
        ),
        None,
    )


def bare_python(folder, python, *packages):
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--python", python, folder], check=True)
    if subprocess.run(
        [*uv, "pip", "install", "--python", folder, "--only-binary", ":all:", *packages]
    ).returncode:
        pytest.skip("numpy and pandas could not be downloaded for a bare Python")
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


LOAD_ALL = """
import glob, importlib.util, json, pickle, pandas
assert not any(importlib.util.find_spec(name) for name in ("workbench", "sklearn", "numba", "scipy"))
said = {}
for path in glob.glob("*.pkl"):
    model = pickle.loads(pickle.dumps(pickle.load(open(path, "rb"))))
    frame = pandas.read_csv("data.csv") if path.startswith("t") else model.read_csv("data.csv")
    said[path[:-4]] = model.predict_proba(frame).tolist()
print(json.dumps(said))
"""


def test_every_blocks_export_loads_with_only_numpy_and_pandas_here_and_on_another_python(tmp_path):
    frame, expected = mixed_frame(90, 3), {}
    frame.to_csv(tmp_path / "data.csv", index=False)
    for kind, spec in CATALOGUE.items():
        if spec.available:
            few = FEW if any(param.name == "n_estimators" for param in spec.params) else {}
            run = train(
                frame,
                block(kind, *[LINEAR, TREE] * bool(spec.members and spec.members.many), **few),
                folds=1,
            )
            (tmp_path / f"{kind}.pkl").write_bytes(export.pickle_bytes(run))
            expected[kind] = answer_compiled(run.model, run.problem.data.X).values
    for name, python, packages in (
        ("same", sys.executable, ["numpy", "pandas"]),
        ("other", other_python(), ["numpy<2", "pandas<2.3"]),
    ):
        if python is None:
            pytest.skip("only this Python was tried; WORKBENCH_OTHER_PYTHON names another")
        done = subprocess.run(
            [bare_python(tmp_path / name, python, *packages), "-I", "-c", LOAD_ALL],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        for kind, values in expected.items():
            np.testing.assert_allclose(
                json.loads(done.stdout)[kind], values, atol=1e-7, err_msg=kind
            )


@pytest.mark.parametrize("labels", [[1, 7], [True, False], ["007", "010"], [0.5, 1.5]])
def test_the_export_answers_in_the_users_own_labels(labels):
    frame = mixed_frame()
    frame["y"] = frame.y.map({"no": labels[0], "yes": labels[1]})
    model = pickle.loads(export.pickle_bytes(train(frame, TREE)))
    assert sorted(map(repr, model.classes_.tolist())) == sorted(map(repr, labels))
    assert (model.predict(frame.iloc[:, ::-1].rename(columns=str.upper)) == frame.y).mean() > 0.8
    assert model.predict(frame[:0]).shape == (0,) and model.feature_names_in_.tolist() == [
        "a",
        "b",
        "colour",
        "day",
    ]
    assert {"design", "scores", "versions"} <= set(model.metadata)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: '"A title\nof two lines"\n\n' + text,
        lambda text: "".join(
            f"r{at}," * bool(at) + line for at, line in enumerate(text.splitlines(True))
        ),
        lambda text: text.replace(",red,", ', "red, dark",'),
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: text.partition("\n")[2],
    ],
)
def test_read_csv_rereads_the_training_file(change, tmp_path):
    (path := tmp_path / "t.csv").write_text(
        change(mixed_frame(60).to_csv(index=False, lineterminator="\n"))
    )
    table = read_table(path)
    run = Training(
        build_problem(table, Setup(table.columns[-1].name, folds=1)),
        design_from_record(LINEAR),
        Cache(),
    ).run()
    model = pickle.loads(export.pickle_bytes(run))
    assert model.predict_proba(model.read_csv(path)) == pytest.approx(
        answer_compiled(run.model, run.problem.data.X).values
    )


def test_a_gap_that_could_be_two_words_warns():
    frame = mixed_frame()
    frame.loc[:5, "colour"] = ""
    model = pickle.loads(export.pickle_bytes(train(frame, TREE)))
    with pytest.warns(UserWarning, match="'colour' could have been 'None' or a blank"):
        model.predict(pd.read_csv(io.StringIO(frame.to_csv(index=False))))


@pytest.mark.parametrize("name", ["model.pkl", "model.py"])
def test_the_shown_lines_of_python_run(name, tmp_path):
    frame = mixed_frame(60)
    frame.to_csv(tmp_path / "new.csv", index=False)
    assert export.export_model(train(frame, VOTE, folds=2), tmp_path / name) == 60
    done = subprocess.run(
        [sys.executable, "-c", export.usage(name)],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.count("'yes'") + done.stdout.count("'no'") == 60


def test_an_export_that_predicts_differently_is_not_written(tmp_path, monkeypatch):
    run, source = train(mixed_frame(), TREE), export.runtime_source()
    monkeypatch.setattr(
        export,
        "runtime_source",
        lambda: source.replace("right = x > threshold", "right = x < threshold"),
    )
    with pytest.raises(UserError, match="predicted differently"):
        export.export_model(run, tmp_path / "model.pkl")
    assert list(tmp_path.iterdir()) == []


def test_training_rows_inside_an_export_are_declared():
    holds = [
        export.holds_training_rows(
            train(mixed_frame(60), block("voting", member, LINEAR), folds=2).model
        )
        for member in (block("knn"), block("svm"), TREE)
    ]
    assert holds == [True, True, False]


def test_reading_a_foreign_pickle_runs_nothing(tmp_path):
    class Maker:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    (path := tmp_path / "other.pkl").write_bytes(pickle.dumps(Maker()))
    with pytest.raises(UserError, match="not a model"):
        export.read_export(path)
    assert not (tmp_path / "made").exists()
