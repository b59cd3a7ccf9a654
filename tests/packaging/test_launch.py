"""The launcher, with a stand-in for pip."""

import site
import sys
import sysconfig
from importlib import import_module
from pathlib import Path

import pytest


def launcher_in(root, monkeypatch, *, pip_status=0):
    launch = import_module("launch")
    environment = root / ".venv"
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(environment)}))
    root.mkdir()
    (root / "pyproject.toml").touch()

    def run(*command):
        if "venv" in command:
            packages.mkdir(parents=True)
        if "pip" not in command:
            return 0
        assert root.name not in command[-1], "pip would read brackets in the name as extras"
        (packages / "_editable_impl_ensemble_workbench.pth").write_text(str(root), encoding="utf-8")
        return pip_status

    monkeypatch.setattr(launch, "ROOT", root)
    monkeypatch.setattr(launch, "ENVIRONMENT", environment)
    monkeypatch.setattr(launch, "run", run)
    return launch, packages


@pytest.mark.parametrize("name", ["Jürgen", "Łódź 数据", "Á l'été", "My files (2) [old]"])
def test_the_source_is_found_whatever_the_locale(name, tmp_path, monkeypatch):
    launch, packages = launcher_in(tmp_path / name, monkeypatch)
    launch.prepare(set())
    (file,) = packages.glob("*.pth")
    assert file.read_bytes().isascii()
    site.addsitedir(str(packages))
    assert sys.path[-1] == str(tmp_path / name)


@pytest.mark.parametrize(("python", "supported"), [((3, 12), True), ((3, 15), False)])
def test_a_failed_install_blames_the_network_only_on_a_supported_system(
    python, supported, tmp_path, monkeypatch
):
    launch, _ = launcher_in(tmp_path / "source", monkeypatch, pip_status=1)
    computer = import_module("systems").Computer("win32", "amd64", (), python)
    monkeypatch.setattr(launch, "this_computer", lambda: computer)
    with pytest.raises(SystemExit) as ending:
        launch.prepare(set())
    assert ("network" in str(ending.value)) == supported
    assert launch.ENVIRONMENT.exists() == supported
