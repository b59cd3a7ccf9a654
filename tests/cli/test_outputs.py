import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.making import mixed_frame
from workbench.cli import commands
from workbench.cli.main import main

TRAIN = "train data.csv --target y --design adaboost --folds 2"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full, /proc or links")
WITH_SMALL_FILES = """
import resource, sys
from workbench.cli.main import main
resource.setrlimit(resource.RLIMIT_FSIZE, (3_000, 3_000))
sys.exit(main(sys.argv[1:]))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mixed_frame(120).to_csv("data.csv", index=False)


@pytest.fixture
def refusal(capsys, monkeypatch):
    """The message for a command that must fail before any fit, and change no file."""

    def contents():
        return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}

    def refuse(line):
        monkeypatch.setattr(commands, "_run", lambda *_: pytest.fail("it began to train"))
        before = contents()
        capsys.readouterr()
        assert run(line) == 2
        assert contents() == before
        return capsys.readouterr().err

    return refuse


def run(line):
    return main(shlex.split(line))


def run_apart(line, start=("-m", "workbench"), **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run([sys.executable, *start, *shlex.split(line)], text=True, **streams)


@pytest.mark.parametrize("link", [None, os.link, pytest.param(os.symlink, marks=linux_only)])
def test_predictions_do_not_replace_the_projects_training_file(link, refusal):
    assert run(f"{TRAIN} --project p.ewb") == 0
    mixed_frame(20, seed=1).to_csv("new.csv", index=False)
    name = "data.csv"
    if link:
        name = "link.csv"
        link("data.csv", name)
    assert "would be lost" in refusal(f"predict p.ewb new.csv --out {name}")


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("inspect data.csv --out kept.xlsx", "kept.xlsx"),
        ("predict m.pkl data.csv --out kept.csv", "kept.csv"),
        (f"{TRAIN} --export kept.pkl", "kept.pkl"),
        (f"{TRAIN} --export kept.py", "kept.py"),
        (f"{TRAIN} --export kept.py", "kept.npz"),
        (f"{TRAIN} --project kept.ewb", "kept.ewb"),
        (f"{TRAIN} --weights kept.csv", "kept.csv"),
        (f"{TRAIN} --report kept.html", "kept.html"),
    ],
)
def test_no_output_replaces_a_read_only_file(line, name, refusal):
    Path(name).write_text("kept")
    Path(name).chmod(0o444)
    assert f"{name} is read-only" in refusal(line)


@pytest.mark.parametrize(
    "outputs",
    ["--export q.py --project q.npz", "--export q.py --report ./q.npz", "--weights q --project q"],
)
def test_two_outputs_cannot_share_a_file(outputs, refusal):
    assert "both write" in refusal(f"{TRAIN} {outputs}")


def test_an_exports_arrays_replace_neither_the_data_nor_a_users_archive(refusal):
    np.savez("mine.npz", precious=np.arange(3))
    assert "mine.npz" in refusal(f"{TRAIN} --export mine.py")
    Path("data.csv").rename("data.npz")
    assert "data.npz" in refusal("train data.npz --target y --export data.py")


def test_a_readable_export_replaces_an_earlier_one():
    assert run(f"{TRAIN} --export m.py") == 0
    earlier = Path("m.npz").read_bytes()
    assert run(f"{TRAIN} --export m.py --ignore a") == 0
    assert Path("m.npz").read_bytes() != earlier


@linux_only
def test_a_folder_that_takes_no_files_is_found_before_the_fits(refusal):
    assert "p.ewb could not be written" in refusal(f"{TRAIN} --project /proc/p.ewb")


@linux_only
def test_one_failed_output_costs_neither_the_others_nor_the_scores(capsys):
    assert run(f"{TRAIN} --project /dev/full --export m.pkl --report r.html --json") == 2
    printed = capsys.readouterr()
    assert json.loads(printed.out)["scores"]["auc"] > 0.7
    assert "No space left" in printed.err
    assert sorted(os.listdir()) == ["data.csv", "m.pkl", "r.html"]


@linux_only
@pytest.mark.parametrize("line", ["inspect data.csv", "blocks --json", "train --help"])
def test_a_full_stdout_is_one_message(line):
    with open("/dev/full", "w") as full:
        done = run_apart(line, stdout=full)
    assert done.returncode == 2
    assert len(done.stderr.splitlines()) == 1
    assert "No space left" in done.stderr


@linux_only
def test_a_full_log_does_not_stop_the_run():
    with open("/dev/full", "w") as full:
        done = run_apart(f"{TRAIN} --json", stderr=full)
    assert done.returncode == 0
    assert json.loads(done.stdout)["rows"] == 120


@linux_only
@pytest.mark.parametrize(
    "line",
    [
        "inspect data.csv --out o.xlsx",
        "train data.csv --target y --design linear --folds 2 --export m.py",
    ],
)
def test_a_full_temporary_folder_is_named_and_left_empty(line, tmp_path_factory, monkeypatch):
    temporary = tmp_path_factory.mktemp("temporary")
    monkeypatch.setenv("TMPDIR", str(temporary))
    done = run_apart(line, start=("-c", WITH_SMALL_FILES))
    assert done.returncode == 2
    assert "temporary folder" in done.stderr
    assert "Traceback" not in done.stderr
    assert os.listdir() == ["data.csv"]
    assert os.listdir(temporary) == []
