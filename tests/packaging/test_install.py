"""Installed outside the checkout, the command finds its resources."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.making import mixed_frame

ROOT = Path(__file__).resolve().parents[2]
UV = (sys.executable, "-m", "uv", "--quiet")
OPEN_AND_CLOSE = """
import sys, workbench
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from workbench.cli.main import main
assert workbench.__file__.startswith(sys.prefix), workbench.__file__
app = QApplication([])
def close():
    has_resources = app.styleSheet() and not app.windowIcon().pixmap(16).isNull()
    app.exit(0 if has_resources else 1)
QTimer.singleShot(0, close)
main([])
"""


def run(*command, **more):
    done = subprocess.run(command, capture_output=True, text=True, **more)
    assert done.returncode == 0, done.stderr
    return done.stdout


def copy_project(source):
    for name in ("workbench", "resources"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)


def as_wheel(source):
    run(*UV, "build", "--wheel", source)
    return next(source.glob("dist/*.whl"))


def as_repository(source):
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    run("git", "init", cwd=source)
    run("git", "add", ".", cwd=source)
    run("git", *author, "commit", "-m", "All", cwd=source)
    return f"git+{source.as_uri()}"


def install(package, environment):
    """Into a new environment that borrows its dependencies. Gives the folder of its commands."""
    run(*UV, "venv", "--python", sys.executable, environment)
    run(*UV, "pip", "install", "--python", environment, "--no-deps", package)
    site_packages = next(environment.rglob("site-packages"))
    (site_packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return environment / ("Scripts" if os.name == "nt" else "bin")


@pytest.mark.parametrize("publish", [as_wheel, as_repository])
def test_the_installed_command_opens_and_trains(publish, tmp_path):
    source = tmp_path / "source"
    copy_project(source)
    scripts = install(publish(source), environment=tmp_path / "env")
    mixed_frame(60).to_csv(tmp_path / "data.csv", index=False)
    train = "train data.csv --target y --design linear --export m.pkl --report r.html"
    assert "Logistic regression" in run(scripts / "workbench", *train.split(), cwd=tmp_path)
    run(scripts / "python", "-c", OPEN_AND_CLOSE, cwd=tmp_path)
