"""Prepare a local environment at the locked versions, then run Ensemble Workbench.

python3 packaging/launch.py [ARGUMENTS FOR workbench]
python3 packaging/launch.py --test [ARGUMENTS FOR pytest]
python3 packaging/launch.py --with boosters,cluster [...]    adds extras, which then stay
"""

from __future__ import annotations

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from systems import this_computer, why_unsupported

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LOCK = ROOT / "requirements.lock"
WINDOWLESS = ("inspect", "blocks", "train", "predict", "-h", "--help", "--version")
OLDEST_PYTHON = (3, 11)
TEST_EXTRAS = {"dev", "boosters", "cluster"}
# Debian and Ubuntu package: the library that it holds.
QT_LIBRARIES = {
    "libgl1": "libGL.so.1",
    "libegl1": "libEGL.so.1",
    "libglib2.0-0": "libglib-2.0.so.0",
    "libdbus-1-3": "libdbus-1.so.3",
    "libxkbcommon0": "libxkbcommon.so.0",
    "libxkbcommon-x11-0": "libxkbcommon-x11.so.0",
    "libfontconfig1": "libfontconfig.so.1",
    "libx11-xcb1": "libX11-xcb.so.1",
    "libxcb-cursor0": "libxcb-cursor.so.0",
    "libxcb-icccm4": "libxcb-icccm.so.4",
    "libxcb-image0": "libxcb-image.so.0",
    "libxcb-keysyms1": "libxcb-keysyms.so.1",
    "libxcb-randr0": "libxcb-randr.so.0",
    "libxcb-render-util0": "libxcb-render-util.so.0",
    "libxcb-shape0": "libxcb-shape.so.0",
    "libxcb-shm0": "libxcb-shm.so.0",
    "libxcb-sync1": "libxcb-sync.so.1",
    "libxcb-xfixes0": "libxcb-xfixes.so.0",
    "libxcb-xkb1": "libxcb-xkb.so.1",
}


def run(*command: object) -> int:
    """Set-up talks on stderr, so that `--json` output stays clean."""
    return subprocess.call([str(part) for part in command], stdout=sys.stderr, cwd=ROOT)


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_system_packages(*, testing: bool) -> list[str]:
    missing = [package for package, library in QT_LIBRARIES.items() if not loads(library)]
    if not any(Path("/usr/share/fonts").rglob("*.[ot]tf")):
        missing.append("fonts-dejavu-core")
    if testing:
        if not shutil.which("Xvfb"):
            missing.append("xvfb")
        if not shutil.which("xdotool"):
            missing.append("xdotool")
        if not loads("libgomp.so.1"):
            missing.append("libgomp1")
    return missing


def install_with_apt(packages: list[str]) -> bool:
    """Whether it worked. It is tried only where it needs no password."""
    if not shutil.which("apt-get"):
        return False
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    if os.geteuid() != 0:
        if not shutil.which("sudo") or run("sudo", "-n", "true") != 0:
            return False
        apt = ["sudo", "-n", *apt]
    run(*apt, "update")
    return run(*apt, "install", "-y", *packages) == 0


def install_system_packages(*, testing: bool) -> None:
    missing = missing_system_packages(testing=testing)
    if missing and not install_with_apt(missing):
        sys.exit(
            "Some system packages are missing. Run this, then try again:\n"
            f"  sudo apt-get install -y {' '.join(missing)}"
        )


def spell_source_path_in_ascii() -> None:
    """pip writes this folder's path in UTF-8, and Python 3.11 reads it in the locale's encoding."""
    pattern = "Lib/site-packages" if os.name == "nt" else "lib/*/site-packages"
    for file in ENVIRONMENT.glob(f"{pattern}/*ensemble_workbench.pth"):
        if not file.read_bytes().isascii():
            file.write_text(f"import sys; sys.path.append({str(ROOT)!a})\n", encoding="ascii")


def install(extras: list[str]) -> bool:
    # Relative paths, because pip reads brackets in a folder's name as extras.
    project = f".[{','.join(extras)}]" if extras else "."
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    spell_source_path_in_ascii()  # after an interrupted install, Python itself may not start
    status = run(*pip, "--constraint", LOCK.name, "--editable", project)
    spell_source_path_in_ascii()
    return status == 0


def setup_digest() -> str:
    """Changes with the lock, the dependencies or this folder's place."""
    project = (ROOT / "pyproject.toml").read_bytes()
    return hashlib.sha256(LOCK.read_bytes() + project + bytes(ROOT)).hexdigest()


def prepare(extras: set[str]) -> None:
    stamp = ENVIRONMENT / "prepared.txt"  # the digest, then the extras that are installed
    stamped = stamp.read_text().split() if stamp.exists() else []
    digest = setup_digest()
    installed = set(stamped[1:])
    if stamped[:1] == [digest] and extras <= installed:
        return
    all_extras = sorted(extras | installed)
    is_new = not ENVIRONMENT.exists()
    print("Installing. The first time, this takes a few minutes.", file=sys.stderr)
    if not stamp.exists() and run(sys.executable, "-m", "venv", ENVIRONMENT) != 0:
        sys.exit(
            "Python could not make an environment. On Debian or Ubuntu, run:\n"
            "  sudo apt-get install -y python3-venv"
        )
    # An unsupported system is tried all the same: with a compiler, it may build what has no wheel.
    if not install(all_extras):
        cause = why_unsupported(this_computer())
        if cause and is_new:
            shutil.rmtree(ENVIRONMENT)  # or the next Python would find this one's environment
        advice = cause or "Check the network, and the messages above."
        sys.exit(f"The packages could not be installed. {advice}")
    print("Compiling the engine.", file=sys.stderr)
    if run(PYTHON, "-m", "workbench.engine.warm_up") == 0:
        stamp.write_text(" ".join([digest, *all_extras]))


def run_tests(arguments: list[str]) -> int:
    in_parallel = ["-n", "auto", "--maxprocesses", "4"]
    return subprocess.call([PYTHON, "-m", "pytest", *in_parallel, *arguments], cwd=ROOT)


def run_workbench(arguments: list[str]) -> int:
    command = [str(PYTHON), "-P", "-m", "workbench", *arguments]
    if os.name == "nt":  # where exec would hand the console back before the program ends
        return subprocess.call(command)
    return os.execv(PYTHON, command)


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:  # this script is the first thing that an old Python runs
        sys.exit("Ensemble Workbench needs Python 3.11 or newer.")
    extras: set[str] = set()
    while arguments[:1] == ["--with"] and len(arguments) > 1:
        extras.update(arguments[1].split(","))
        arguments = arguments[2:]
    first = arguments[0] if arguments else ""
    testing = first == "--test"
    if sys.platform == "linux" and first not in WINDOWLESS:
        install_system_packages(testing=testing)
    if testing:
        prepare(extras | TEST_EXTRAS)
        return run_tests(arguments[1:])
    prepare(extras)
    return run_workbench(arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
