"""A booster that is installed but cannot load its library."""

import json
import sys

import pytest

from tests.making import mixed_frame
from workbench.cli.main import main
from workbench.model.design.blocks import CATALOGUE, loading, spec
from workbench.runtime.errors import UserError


@pytest.fixture
def break_package(tmp_path, monkeypatch):
    def install(name, error):
        (tmp_path / f"{name}.py").write_text(f"raise {error!r}")
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.delitem(sys.modules, name, raising=False)
        monkeypatch.setattr(spec, "_installed", lambda _: True)

    return install


@pytest.mark.parametrize(
    ("system", "name", "error", "way_out"),
    [
        ("darwin", "lightgbm", OSError("Not loaded: @rpath/libomp.dylib"), "brew install libomp"),
        ("darwin", "xgboost", ValueError("Not loaded.\nlibomp.dylib for"), "brew install libomp"),
        ("linux", "lightgbm", OSError("libgomp.so.1: cannot open shared object file"), "libgomp1"),
        ("win32", "lightgbm", FileNotFoundError("No lib_lightgbm.dll"), "Redistributable"),
        ("darwin", "catboost", ValueError("numpy.dtype size changed"), "numpy.dtype size changed"),
    ],
)
def test_the_message_gives_the_way_out(system, name, error, way_out, break_package):
    break_package(name, error)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(UserError, match=way_out):
        patch.setattr(sys, "platform", system)
        loading.estimator_class(CATALOGUE[name], classifies=True)


def test_the_command_line_gives_the_message_alone(break_package, tmp_path, monkeypatch, capsys):
    break_package("lightgbm", OSError("wrong architecture"))
    monkeypatch.chdir(tmp_path)
    mixed_frame(60).to_csv("data.csv", index=False)
    (tmp_path / "design.json").write_text(json.dumps({"block": "lightgbm"}))
    assert main(["train", "data.csv", "--target", "y", "--design", "design.json"]) == 2
    assert "wrong architecture" in capsys.readouterr().err
