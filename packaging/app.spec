"""PyInstaller's recipe for the stand-alone app. Run build_app.py, which prepares its files."""

import sys

from build_app import ICON, KERNELS, LEFT_OUT, NAME, NOTICES, UNUSED_FILES
from launch import ROOT
from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE

from workbench.engine.core.shipped_kernels import FOLDER_NAME

data_files = [(str(ROOT / "resources"), "workbench/resources"), (str(KERNELS), FOLDER_NAME)]
if sys.platform == "darwin":
    data_files.append((str(NOTICES), "."))  # must be inside before the app is signed

analysis = Analysis(
    [str(ROOT / "packaging" / "app.py")],
    pathex=[str(ROOT)],
    datas=data_files,
    hookspath=[str(ROOT / "packaging" / "hooks")],
    excludes=LEFT_OUT,
)
modules = PYZ(analysis.pure)
files = [entry for entry in analysis.binaries + analysis.datas if not UNUSED_FILES.search(entry[0])]


def program(name, *, console):
    return EXE(
        modules, analysis.scripts, name=name, console=console, icon=str(ICON), exclude_binaries=True
    )


programs = [program(NAME, console=False)]
if sys.platform == "win32":
    # A Windows program either always has a console or never has one, so the commands get their own.
    programs.append(program("workbench", console=True))

folder = COLLECT(*programs, files, name=NAME)
if sys.platform == "darwin":
    BUNDLE(folder, name=f"{NAME}.app", icon=str(ICON))
