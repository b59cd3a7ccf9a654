"""Run the tests with each dependency at the lowest version that pyproject.toml allows.

.venv/bin/python packaging/check_floors.py [ARGUMENTS FOR pytest]
"""

import os
import subprocess
import sys

from launch import ENVIRONMENT, LOCK, PYTHON, ROOT

FLOORS = ROOT / "build" / "floors"
OLDEST_PYTHON = "3.11"


def uv(*arguments: object) -> None:
    command = [sys.executable, "-m", "uv", "--quiet", *map(str, arguments)]
    subprocess.run(command, cwd=ROOT, check=True)


def main(arguments: list[str]) -> int:
    python = FLOORS / PYTHON.relative_to(ENVIRONMENT)
    install = ["pip", "install", "--python", python, "--only-binary", ":all:"]
    project = ["--requirements", "pyproject.toml", "--extra", "boosters", "--extra", "cluster"]
    uv("venv", "--clear", "--python", OLDEST_PYTHON, FLOORS)
    uv(*install, *project, "--resolution", "lowest-direct")
    uv("pip", "install", "--python", python, "--no-deps", "--editable", ".")
    # The test tools declare no floors.
    uv(*install, "--constraints", LOCK.name, "hypothesis", "psutil", "pytest", "pytest-qt", "uv")
    # Another numba would overwrite the kernels that are cached beside the source.
    environment = os.environ | {"NUMBA_CACHE_DIR": str(FLOORS / "kernels")}
    return subprocess.call([python, "-m", "pytest", *arguments], cwd=ROOT, env=environment)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
