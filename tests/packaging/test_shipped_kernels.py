"""The app finds its compiled kernels on any computer, and runs none that the processor cannot."""

import json
import shutil
import subprocess
import sys

import pytest

from workbench.engine.core import shipped_kernels

KERNEL = """
from workbench.engine.trees.kernels.jit import lean_kernel

@lean_kernel
def double(number):
    return 2 * number
"""
BUILD = """
import pathlib
from workbench.engine.core import shipped_kernels
*_, lowest = shipped_kernels.levels()
shipped_kernels.use(pathlib.Path(shipped_kernels.FOLDER_NAME), lowest)
from own.arithmetic import double
double(1)
"""
APP_ON_AN_OLD_PROCESSOR = """
import json, os, sys
sys.frozen = True
sys._MEIPASS = os.getcwd()
from workbench.engine.core import shipped_kernels
shipped_kernels.instructions_here = set
from own.arithmetic import double
answers = [double(4), double(0.25)]
print(json.dumps([answers, len(double.stats.cache_hits), len(double.stats.cache_misses)]))
"""


def run(code, folder):
    command = [sys.executable, "-B", "-c", code]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)


def test_a_moved_app_loads_what_it_carries_and_reports_what_it_lacks(tmp_path):
    built = tmp_path / "built"
    (built / "own").mkdir(parents=True)
    (built / "own" / "arithmetic.py").write_text(KERNEL)
    run(BUILD, built)
    app = shutil.move(built, tmp_path / "elsewhere")
    files = set(app.rglob("*"))

    done = run(APP_ON_AN_OLD_PROCESSOR, app)
    answers, loaded, compiled = json.loads(done.stdout)
    assert (answers, loaded, compiled) == ([8, 0.5], 1, 1)
    assert done.stderr.count(shipped_kernels.NOT_SHIPPED) == 1
    assert "float64" in done.stderr
    assert set(app.rglob("*")) == files


@pytest.mark.parametrize(
    ("system", "missing", "level"),
    [
        ("x86_64-pc-windows-msvc", None, "x86-64-v3"),
        ("x86_64-pc-windows-msvc", "avx2", "x86-64"),
        ("x86_64-unknown-linux-gnu", "bmi2", "x86-64"),
        ("arm64-apple-darwin22.1.0", None, "generic"),
    ],
)
def test_one_missing_instruction_rules_a_level_out(system, missing, level, monkeypatch):
    monkeypatch.setattr(shipped_kernels.binding, "get_process_triple", lambda: system)
    instructions = shipped_kernels.X86_LEVELS["x86-64-v3"] - {missing}
    assert shipped_kernels.best_level(instructions) == level
