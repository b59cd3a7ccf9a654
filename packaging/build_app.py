"""Build the stand-alone app into dist/, for the system that this runs on.

python3 packaging/build_app.py
"""

import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import launch

NAME = "ensemble-workbench"
BUILD = launch.ROOT / "build"
DIST = launch.ROOT / "dist"
# Optional packages that the environment may hold and that the libraries would otherwise pull in.
LEFT_OUT = [
    "catboost",
    "lightgbm",
    "xgboost",
    "distributed",
    "dask",
    "duckdb",
    "psycopg",
    "psycopg_binary",
    "matplotlib",
    "plotly",
    "PIL",
    "pytest",
    "hypothesis",
    "mypy",
    "mypy_extensions",
    "IPython",
    "tkinter",
    "setuptools",
    "jinja2",
    "markupsafe",
    "graphviz",
    "psutil",
    "typing_extensions",
    "pygments",
    "rich",
    "yaml",
    "fsspec",
    "tornado",
    "PySide6.QtQml",
    "PySide6.QtQuick",
    "PySide6.QtNetwork",
    "PySide6.QtSql",
    "PySide6.QtDesigner",
    "pyqtgraph.examples",
    "pyqtgraph.opengl",
    # Arrow's ways to reach other computers, each with a large library.
    "pyarrow._azurefs",
    "pyarrow._flight",
    "pyarrow._gcsfs",
    "pyarrow._hdfs",
    "pyarrow._s3fs",
    "pyarrow.flight",
]
UNUSED_FILES = re.compile(
    r"Qt6(Quick|Qml|Pdf|Virtual|EglFS)|qgtk3|qeglfs|qvnc"
    r"|[/\\](translations|egldeviceintegrations|tls|networkinformation)[/\\]"
)
LICENCE_FILE = re.compile("LICEN[CS]E|COPYING|NOTICE")
ICON = BUILD / "icon.png"
NOTICES = BUILD / "THIRD-PARTY-NOTICES.txt"
KERNELS = BUILD / "kernels"


def draw_icon(path: Path) -> None:
    from PySide6.QtGui import QGuiApplication, QIcon

    _app = QGuiApplication(["icon", "-platform", "offscreen"])
    icon = QIcon(str(launch.ROOT / "resources" / "icon.svg"))
    icon.pixmap(512).save(str(path))


def needed_packages() -> list[metadata.Distribution]:
    """Every package that ours needs, directly or not, without extras."""
    from packaging.requirements import Requirement

    packages: dict[str, metadata.Distribution] = {}
    waiting = [NAME]
    while waiting:
        package = metadata.distribution(waiting.pop())
        if package.name in packages:
            continue
        packages[package.name] = package
        for need in map(Requirement, package.requires or ()):
            if not need.marker or need.marker.evaluate({"extra": ""}):
                waiting.append(need.name)
    del packages[NAME]
    return sorted(packages.values(), key=lambda package: package.name.lower())


def licence_of(package: metadata.Distribution) -> str:
    heading = f"{'=' * 100}\n{package.name} {package.version}"
    fields = package.metadata
    terms = fields.get_all("License-Expression") or fields.get_all("License") or []
    texts = [
        Path(str(file.locate())).read_text(encoding="utf-8", errors="replace")
        for file in package.files or ()
        if LICENCE_FILE.search(file.name)
    ]
    return "\n\n".join([heading, "\n".join(terms), *texts])


def third_party_notices() -> str:
    """The licences of Python, and of every package that the app holds."""
    opening = (launch.ROOT / "packaging" / "notices.txt").read_text(encoding="utf-8")
    licences = [licence_of(package) for package in needed_packages()]
    return "\n\n".join([opening, *licences])


def compile_kernels() -> None:
    """A process for each level of processor, since numba compiles for only one."""
    from workbench.engine.core.shipped_kernels import levels

    shutil.rmtree(KERNELS, ignore_errors=True)
    command = [sys.executable, str(launch.ROOT / "packaging" / "compile_kernels.py"), str(KERNELS)]
    compilers = [subprocess.Popen([*command, level]) for level in levels()]
    statuses = [compiler.wait() for compiler in compilers]
    if any(statuses):
        sys.exit("The kernels could not be compiled.")


def command_program() -> Path:
    """The built program that runs the commands."""
    if sys.platform == "darwin":
        return DIST / f"{NAME}.app" / "Contents" / "MacOS" / NAME
    return DIST / NAME / ("workbench.exe" if sys.platform == "win32" else NAME)


def build() -> None:
    import PyInstaller.__main__

    BUILD.mkdir(exist_ok=True)
    draw_icon(ICON)
    NOTICES.write_text(third_party_notices(), encoding="utf-8")
    recipe = launch.ROOT / "packaging" / "app.spec"
    flags = [f"--distpath={DIST}", f"--workpath={BUILD}", "--noconfirm", "--log-level=WARN"]
    PyInstaller.__main__.run([str(recipe), *flags])
    # On macOS, PyInstaller has signed the .app beside this folder, so that must not be changed.
    folder = DIST / NAME
    shutil.copy(NOTICES, folder)
    if sys.platform == "linux":
        shutil.copy(ICON, folder / f"{NAME}.png")
        shutil.copy(launch.ROOT / "packaging" / f"{NAME}.desktop", folder)
    files = [path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]
    size = sum(path.stat().st_size for path in files)
    print(f"Built {folder} ({size / 1e6:.0f} MB).")


def main() -> int:
    """Prepares the project's environment, and runs this script again inside it."""
    if Path(sys.prefix) == launch.ENVIRONMENT and "--prepared" in sys.argv:
        from check_app import check_app

        compile_kernels()
        build()
        check_app(command_program())
        print("It trains, predicts and explains with the kernels that it carries.")
        return 0
    if sys.platform == "linux":
        launch.install_system_packages(testing=False)
    launch.prepare({"app"})
    return subprocess.call([launch.PYTHON, __file__, "--prepared"])


if __name__ == "__main__":
    sys.exit(main())
