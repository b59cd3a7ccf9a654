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
XCB = "cursor.0 icccm.4 image.0 keysyms.1 randr.0 render-util.0 shape.0 shm.0 sync.1 xfixes.0 xkb.1"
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
    **{
        f"libxcb-{name.replace('.', '')}": f"libxcb-{name.replace('.', '.so.')}"
        for name in XCB.split()
    },
}


def run(*command: object) -> int:
    """Set-up talks on stderr, so that `--json` output stays clean."""
    return subprocess.call([str(part) for part in command], stdout=sys.stderr, cwd=ROOT)


def loads(library: str) -> bool:
    try:
        return bool(ctypes.CDLL(library))
    except OSError:
        return False


def install_system_packages(testing: bool) -> None:
    missing = [package for package, library in QT_LIBRARIES.items() if not loads(library)]
    missing += ["fonts-dejavu-core"] * (not any(Path("/usr/share/fonts").rglob("*.[ot]tf")))
    missing += [
        package
        for package, program in (("xvfb", "Xvfb"), ("xdotool", "xdotool"))
        if testing and not shutil.which(program)
    ]
    missing += ["libgomp1"] * (testing and not loads("libgomp.so.1"))
    if not missing:
        return
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    may = shutil.which("apt-get") and (
        not sudo or (shutil.which("sudo") and run(*sudo, "true") == 0)
    )
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    if may:
        run(*apt, "update")
    if not may or run(*apt, "install", "-y", *missing):
        sys.exit(
            "Some system packages are missing. Run this, then try again:\n  sudo apt-get install -y "
            f"{' '.join(missing)}"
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


def prepare(extras: set[str]) -> None:
    stamp = ENVIRONMENT / "prepared.txt"
    digest = hashlib.sha256(
        LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    ).hexdigest()
    known, *installed = stamp.read_text().split() if stamp.exists() else [""]
    if known == digest and extras <= set(installed):
        return
    wanted = sorted(extras.union(installed))
    is_new = not ENVIRONMENT.exists()
    print("Installing. The first time, this takes a few minutes.", file=sys.stderr)
    if not stamp.exists() and run(sys.executable, "-m", "venv", ENVIRONMENT):
        sys.exit(
            "Python could not make an environment. On Debian or Ubuntu, run:\n  sudo apt-get install -y python3-venv"
        )
    # An unsupported system is tried all the same: with a compiler, it may build what has no wheel.
    if not install(wanted):
        cause = why_unsupported(this_computer())
        if cause and is_new:
            shutil.rmtree(ENVIRONMENT)  # or the next Python would find this one's environment
        advice = cause or "Check the network, and the messages above."
        sys.exit(f"The packages could not be installed. {advice}")
    print("Compiling the engine.", file=sys.stderr)
    if run(PYTHON, "-m", "workbench.engine.warm_up") == 0:
        stamp.write_text(" ".join([digest, *wanted]))


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is the first thing that an old Python runs)
        sys.exit("Ensemble Workbench needs Python 3.11 or newer.")
    extras: set[str] = set()
    while arguments[:1] == ["--with"] and len(arguments) > 1:
        extras, arguments = extras.union(arguments[1].split(",")), arguments[2:]
    testing = arguments[:1] == ["--test"]
    if sys.platform == "linux" and not (arguments and arguments[0] in WINDOWLESS):
        install_system_packages(testing)
    prepare(extras | {"dev", "boosters", "cluster"} if testing else extras)
    if testing:
        return subprocess.call(
            [PYTHON, "-m", "pytest", "-n", "auto", "--maxprocesses", "4", *arguments[1:]], cwd=ROOT
        )
    command = [str(PYTHON), "-P", "-m", "workbench", *arguments]
    return subprocess.call(command) if os.name == "nt" else os.execv(PYTHON, command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
