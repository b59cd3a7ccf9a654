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
OPEN_AND_CLOSE = """
import sys, workbench
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from workbench.cli.main import main
assert workbench.__file__.startswith(sys.prefix), workbench.__file__
app = QApplication([])
QTimer.singleShot(0, lambda: app.exit(0 if app.styleSheet() and not app.windowIcon().pixmap(16).isNull() else 1))
main([])
"""


def run(*command, **more):
    done = subprocess.run(command, capture_output=True, text=True, **more)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_the_installed_command_opens_and_trains(route, tmp_path):
    uv, source, place = (
        (sys.executable, "-m", "uv", "--quiet"),
        tmp_path / "source",
        tmp_path / "env",
    )
    for name in ("workbench", "resources"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    if route == "wheel":
        run(*uv, "build", "--wheel", source)
    else:
        for step in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "All"],
        ):
            run("git", *step, cwd=source)
    run(*uv, "venv", "--python", sys.executable, place)
    run(
        *uv,
        "pip",
        "install",
        "--python",
        place,
        "--no-deps",
        next(source.glob("dist/*.whl"), f"git+{source.as_uri()}"),
    )
    next(place.rglob("site-packages")).joinpath("dependencies.pth").write_text(
        sysconfig.get_path("purelib")
    )
    scripts = place / ("Scripts" if os.name == "nt" else "bin")
    mixed_frame(60).to_csv(tmp_path / "data.csv", index=False)
    train = (
        "train",
        "data.csv",
        "--target",
        "y",
        "--design",
        "linear",
        "--export",
        "m.pkl",
        "--report",
        "r.html",
    )
    assert "Logistic regression" in run(scripts / "workbench", *train, cwd=tmp_path)
    run(scripts / "python", "-c", OPEN_AND_CLOSE, cwd=tmp_path)
