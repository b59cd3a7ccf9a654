"""Check that the lock resolves, from wheels alone, on each supported system and Python.

.venv/bin/python packaging/check_wheels.py
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from launch import LOCK, ROOT
from systems import SUPPORTED, Supported, dotted

AT_ONCE = 8  # the time goes in waiting for the package index


def resolve(system: Supported, python: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--quiet"]
    command += ["--all-extras", "--only-binary", ":all:", "--constraints", LOCK.name]
    command += ["--python-platform", system.uv_platform, "--python-version", python]
    environment = dict(os.environ)
    if system.system == "darwin":
        environment["MACOSX_DEPLOYMENT_TARGET"] = dotted(system.oldest_release)
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, encoding="utf-8")


def main() -> int:
    status = 0
    with ThreadPoolExecutor(AT_ONCE) as pool:
        checks = {
            f"{system.name}, Python {python}": pool.submit(resolve, system, python)
            for system in SUPPORTED
            for python in map(dotted, system.pythons())
        }
        for name, check in checks.items():
            result = check.result()
            if result.returncode:
                print(f"{name}: FAILED\n{result.stderr}")
                status = 1
            else:
                print(f"{name}: ok")
    return status


if __name__ == "__main__":
    sys.exit(main())
