"""The stand-alone app's recipe for each system, with a stand-in for PyInstaller."""

import runpy
import sys
from importlib import import_module
from pathlib import Path
from unittest.mock import MagicMock

import pytest

from workbench.engine.core.shipped_kernels import FOLDER_NAME, NOT_SHIPPED

KEPT = ("PySide6/Qt/lib/libQt6Core.so.6", "", "BINARY")
UNUSED = [("PySide6/Qt/translations/qt_de.qm", "", "DATA"), ("PySide6\\Qt6Quick.dll", "", "BINARY")]


@pytest.fixture
def pyinstaller(monkeypatch):
    tool = MagicMock()
    tool.Analysis.return_value.binaries = [KEPT, *UNUSED]
    tool.Analysis.return_value.datas = []
    for module in ("", ".__main__", ".building.api", ".building.build_main", ".building.osx"):
        monkeypatch.setitem(sys.modules, f"PyInstaller{module}", tool)
    return tool


def follow_recipe(system, monkeypatch):
    root = import_module("build_app").launch.ROOT
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        runpy.run_path(str(root / "packaging" / "app.spec"))


def test_windows_gets_a_console_for_commands_and_none_for_the_window(pyinstaller, monkeypatch):
    follow_recipe("win32", monkeypatch)
    consoles = {
        call.kwargs["name"]: call.kwargs["console"] for call in pyinstaller.EXE.call_args_list
    }
    assert consoles == {"ensemble-workbench": False, "workbench": True}


def test_the_mac_app_is_complete_before_it_is_signed(pyinstaller, monkeypatch):
    follow_recipe("darwin", monkeypatch)
    added = [Path(source).name for source, _ in pyinstaller.Analysis.call_args.kwargs["datas"]]
    assert "THIRD-PARTY-NOTICES.txt" in added
    assert pyinstaller.COLLECT.call_args.args[-1] == [KEPT]
    pyinstaller.BUNDLE.assert_called_once()


def test_nothing_is_written_into_the_signed_app(pyinstaller, tmp_path, monkeypatch):
    build_app = import_module("build_app")
    resources = tmp_path / "ensemble-workbench.app" / "Contents" / "Resources"
    resources.mkdir(parents=True)
    (tmp_path / "ensemble-workbench").mkdir()
    pyinstaller.__main__ = MagicMock()
    monkeypatch.setattr(build_app, "DIST", tmp_path)
    monkeypatch.setattr(build_app, "BUILD", tmp_path)
    monkeypatch.setattr(build_app, "ICON", tmp_path / "icon.png")
    monkeypatch.setattr(build_app, "NOTICES", tmp_path / "notices.txt")
    monkeypatch.setattr(build_app, "draw_icon", Path.touch)
    monkeypatch.setattr(build_app, "third_party_notices", lambda: "Licences")
    build_app.build()
    assert list(resources.iterdir()) == []
    assert (tmp_path / "ensemble-workbench" / "notices.txt").read_text() == "Licences"


def test_the_app_carries_the_kernels_where_it_looks_for_them(pyinstaller, monkeypatch):
    follow_recipe("linux", monkeypatch)
    added = pyinstaller.Analysis.call_args.kwargs["datas"]
    assert (str(import_module("build_app").KERNELS), FOLDER_NAME) in added


def test_a_command_that_works_but_has_to_compile_fails_the_build(tmp_path):
    (tmp_path / "app.py").write_text(f"import logging; logging.warning({NOT_SHIPPED!r})")
    with pytest.raises(SystemExit, match="warm_up"):
        import_module("check_app").run(sys.executable, "app.py", tmp_path)
