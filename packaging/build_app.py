"""Build the stand-alone app into dist/, for the system that this runs on: python3 packaging/build_app.py"""

import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import launch

NAME, BUILD, DIST = "ensemble-workbench", launch.ROOT / "build", launch.ROOT / "dist"
# Optional packages that the environment may hold and that the libraries would otherwise pull in.
LEFT_OUT = """catboost lightgbm xgboost distributed dask matplotlib plotly PIL pytest hypothesis mypy IPython
tkinter setuptools jinja2 pygments rich yaml fsspec tornado PySide6.QtQml PySide6.QtQuick PySide6.QtNetwork
PySide6.QtSql PySide6.QtDesigner pyqtgraph.examples pyqtgraph.opengl"""
UNUSED_FILES = re.compile(
    r"Qt6(Quick|Qml|Pdf|Virtual|EglFS)|qgtk3|qeglfs|qvnc"
    r"|[/\\](translations|egldeviceintegrations|tls|networkinformation)[/\\]"
)
ICON = BUILD / "icon.png"
NOTICES = BUILD / "THIRD-PARTY-NOTICES.txt"


def draw_icon(path: Path) -> None:
    from PySide6.QtGui import QGuiApplication, QIcon

    _app = QGuiApplication(["icon", "-platform", "offscreen"])
    QIcon(str(launch.ROOT / "resources" / "icon.svg")).pixmap(512).save(str(path))


def third_party_notices() -> str:
    """The licences of Python, and of every package that ours needs directly or not."""
    from packaging.requirements import Requirement

    found, waiting = dict[str, metadata.Distribution](), [NAME]
    while waiting:
        package = metadata.distribution(waiting.pop())
        if found.setdefault(package.name, package) is package:
            needs = map(Requirement, package.requires or ())
            waiting += [
                need.name
                for need in needs
                if not need.marker or need.marker.evaluate({"extra": ""})
            ]
    parts = [(launch.ROOT / "packaging" / "notices.txt").read_text(encoding="utf-8")]
    for name in sorted(found.keys() - {NAME}, key=str.lower):
        package = found[name]
        texts = [
            Path(str(file.locate())).read_text(encoding="utf-8", errors="replace")
            for file in package.files or ()
            if re.search("LICEN[CS]E|COPYING|NOTICE", file.name)
        ]
        terms = "\n".join(
            package.metadata.get_all("License-Expression")
            or package.metadata.get_all("License")
            or []
        )
        parts.append("\n\n".join([f"{'=' * 100}\n{name} {package.version}", terms, *texts]))
    return "\n\n".join(parts)


def build() -> None:
    import PyInstaller.__main__

    BUILD.mkdir(exist_ok=True)
    draw_icon(ICON)
    NOTICES.write_text(third_party_notices(), encoding="utf-8")
    recipe = launch.ROOT / "packaging" / "app.spec"
    flags = [f"--distpath={DIST}", f"--workpath={BUILD}", "--noconfirm", "--log-level=WARN"]
    PyInstaller.__main__.run([str(recipe), *flags])
    # On macOS, PyInstaller has signed the .app beside this folder. Any change to it would break the seal.
    folder = DIST / NAME
    shutil.copy(NOTICES, folder)
    if sys.platform == "linux":
        shutil.copy(ICON, folder / f"{NAME}.png")
        shutil.copy(launch.ROOT / "packaging" / f"{NAME}.desktop", folder)
    size = sum(
        path.stat().st_size
        for path in folder.rglob("*")
        if path.is_file() and not path.is_symlink()
    )
    print(f"Built {folder} ({size / 1e6:.0f} MB).")


if __name__ == "__main__":
    if Path(sys.prefix) == launch.ENVIRONMENT and "--prepared" in sys.argv:
        build()
    else:
        if sys.platform == "linux":
            launch.install_system_packages(testing=False)
        launch.prepare({"app"})
        sys.exit(subprocess.call([launch.PYTHON, __file__, "--prepared"]))
