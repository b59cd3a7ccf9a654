"""Kernels on Windows, and in the stand-alone app."""

import runpy
import sys
from pathlib import Path

import numba
import pytest
from llvmlite import ir

from workbench.engine.trees.kernels import jit, newton


@pytest.mark.parametrize(
    ("system", "call"), [("win32", "SwitchToThread"), ("darwin", "sched_yield")]
)
def test_a_waiting_thread_yields_on_every_system(system, call, monkeypatch):
    module = ir.Module()
    caller = ir.Function(module, ir.FunctionType(ir.VoidType(), []), "caller")
    context = numba.core.registry.cpu_target.target_context
    signature, emit = newton._give_way._defn(None)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        emit(context, ir.IRBuilder(caller.append_basic_block()), signature, ())
    (instruction,) = caller.blocks[0].instructions
    assert instruction.callee.name == call


def test_the_app_caches_outside_itself_and_apart_for_each_program(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(
        "numba.misc.appdirs.user_cache_dir", lambda *_, **__: str(tmp_path / "cache")
    )
    folders = set()
    for program in ("ensemble-workbench.exe", "workbench.exe"):
        (tmp_path / program).touch()
        monkeypatch.setattr(sys, "executable", str(tmp_path / program))
        monkeypatch.setattr(numba.config, "CACHE_DIR", "")
        kernel = runpy.run_path(jit.__file__)["kernel"](lambda: 1)
        folders.add(Path(kernel.stats.cache_path))
    assert len(folders) == 2
    assert all(folder.is_relative_to(tmp_path / "cache") for folder in folders)
