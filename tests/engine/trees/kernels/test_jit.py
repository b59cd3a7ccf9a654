"""Where compiled kernels are cached, and when the cache is given up."""

import runpy
import shutil
import sys
from pathlib import Path

import numba

from workbench.engine.trees.kernels import jit


def test_the_app_caches_outside_itself_and_apart_for_each_program(tmp_path, monkeypatch):
    cache = tmp_path / "cache"
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr("numba.misc.appdirs.user_cache_dir", lambda *_, **__: str(cache))
    folders = set()
    for program in ("ensemble-workbench.exe", "workbench.exe"):
        (tmp_path / program).touch()
        monkeypatch.setattr(sys, "executable", str(tmp_path / program))
        monkeypatch.setattr(numba.config, "CACHE_DIR", "")
        kernel = runpy.run_path(jit.__file__)["kernel"](lambda: 1)
        folders.add(Path(kernel.stats.cache_path))
    assert len(folders) == 2
    assert all(folder.is_relative_to(cache) for folder in folders)


def test_an_edit_to_a_helper_in_another_file_compiles_the_kernel_anew(tmp_path):
    shutil.copy(jit.__file__, tmp_path / "jit.py")
    (tmp_path / "outer.py").write_text("@kernel\ndef outer():\n    return inner()\n")

    def run_with_helper_that_returns(number):
        """The kernel's result, and whether it came from the cache."""
        (tmp_path / "inner.py").write_text(f"@helper\ndef inner():\n    return {number}\n")
        names = {}
        for module in ("jit", "inner", "outer"):
            names = runpy.run_path(str(tmp_path / f"{module}.py"), names, run_name=jit.__name__)
        return names["outer"](), bool(names["outer"].stats.cache_hits)

    assert run_with_helper_that_returns(1) == (1, False)
    assert run_with_helper_that_returns(1) == (1, True)
    assert run_with_helper_that_returns(2) == (2, False)
