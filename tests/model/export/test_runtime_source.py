"""The joined source runs by itself, with only numpy and pandas, on this Python and another."""

import ast
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from tests.making import LINEAR, TREE, block, mixed_frame, train
from tests.model.export.every_step import frame_and_steps
from workbench.engine.trees.walk import answer_compiled
from workbench.model.design.blocks import CATALOGUE
from workbench.model.export.export import export_files, pickle_bytes
from workbench.model.export.runtime_source import runtime_source
from workbench.runtime.steps import ColumnStep

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

LOAD_ALL = """
import glob, importlib.util, json, pickle, runpy
import pandas

for name in ("workbench", "sklearn", "numba", "scipy"):
    assert importlib.util.find_spec(name) is None
probabilities = {}
for path in glob.glob("*.pkl") + glob.glob("*.py"):
    if path.endswith(".py"):
        model = runpy.run_path(path)["load"]()
    else:
        model = pickle.load(open(path, "rb"))
    model = pickle.loads(pickle.dumps(model))
    read_csv = pandas.read_csv if path == "tree.pkl" else model.read_csv
    probabilities[path] = model.predict_proba(read_csv("data.csv")).tolist()
print(json.dumps(probabilities))
"""


def test_no_two_modules_define_the_same_name():
    names = []
    for statement in ast.parse(runtime_source(), feature_version=(3, 9)).body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            names.append(statement.name)
        elif isinstance(statement, ast.Assign):
            names += [target.id for target in statement.targets]
        elif isinstance(statement, ast.AnnAssign):
            names.append(statement.target.id)
    assert [name for name, count in Counter(names).items() if count > 1] == []


def test_zip_is_not_strict_since_python_3_9_lacks_that():
    keywords = [node for node in ast.walk(ast.parse(runtime_source())) if type(node) is ast.keyword]
    assert "strict" not in {keyword.arg for keyword in keywords}


def other_python():
    """The oldest that exports support, if it is here."""
    candidates = [os.environ.get("WORKBENCH_OTHER_PYTHON")]
    candidates += sorted(Path.home().glob(".pyenv/versions/3.9*/bin/python"))
    for minor in (9, 10, 12, 13, 11):
        if minor != sys.version_info.minor:
            candidates.append(shutil.which(f"python3.{minor}"))
    for path in candidates:
        if path and subprocess.run([path, "-V"], capture_output=True).returncode == 0:
            return path
    pytest.skip("there is no other Python here; WORKBENCH_OTHER_PYTHON names one")


def bare_python(folder, python, packages):
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--python", python, folder], check=True)
    install = [*uv, "pip", "install", "--python", folder, "--only-binary", ":all:", *packages]
    if subprocess.run(install).returncode:
        pytest.skip("numpy and pandas could not be downloaded for a bare Python")
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def small_block(spec):
    members = [LINEAR, TREE] if spec.members and spec.members.many else []
    if any(param.name == "n_estimators" for param in spec.params):
        return block(spec.id, *members, n_estimators=4)
    return block(spec.id, *members)


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    """A folder with every block as a pickle and a stack as a .py, and what each should say."""
    folder = tmp_path_factory.mktemp("exports")
    frame = mixed_frame(90, classes=3)
    wider_frame, steps = frame_and_steps()
    said = frame.y + " Straße अच्छी อร่อย 很好 👍🏽 " + frame.colour + " " + frame.day
    wider_frame.assign(said=said).to_csv(folder / "data.csv", index=False)
    specs = {f"{spec.id}.pkl": spec for spec in CATALOGUE.values() if spec.available}
    specs["stacking.py"] = CATALOGUE["stacking"]
    expected = {}
    for name, spec in specs.items():
        run = train(frame, small_block(spec), folds=1)
        for path, content in export_files(run, folder / name).items():
            path.write_bytes(content)
        expected[name] = answer_compiled(run.model, run.problem.data.X).values
    column_steps = tuple(step for step in steps if isinstance(step, ColumnStep))
    run = train(wider_frame, LINEAR, steps=column_steps, folds=1)
    (folder / "steps.pkl").write_bytes(pickle_bytes(run))
    expected["steps.pkl"] = answer_compiled(run.model, run.problem.data.X).values
    run = train(frame[["y"]].assign(said=said), LINEAR, folds=1)
    assert "很 好" in run.problem.inputs[0].terms
    (folder / "text.pkl").write_bytes(pickle_bytes(run))
    expected["text.pkl"] = answer_compiled(run.model, run.problem.as_new_rows(np.arange(90))).values
    return folder, expected


def assert_all_load(exports, python):
    folder, expected = exports
    command = [python, "-I", "-c", LOAD_ALL]
    process = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    probabilities = json.loads(process.stdout)
    for name, values in expected.items():
        np.testing.assert_allclose(probabilities[name], values, atol=1e-7, err_msg=name)


def test_every_blocks_export_loads_with_only_numpy_and_pandas(exports, tmp_path):
    assert_all_load(exports, bare_python(tmp_path / "env", sys.executable, ["numpy", "pandas"]))


def test_every_blocks_export_loads_on_another_python_with_older_packages(exports, tmp_path):
    packages = ["numpy<2", "pandas<2.3"]
    assert_all_load(exports, bare_python(tmp_path / "env", other_python(), packages))
