import sys

import numba
import pytest
from llvmlite import ir

from workbench.engine.trees.kernels import intrinsics


@pytest.mark.parametrize(
    ("system", "call"), [("win32", "SwitchToThread"), ("darwin", "sched_yield")]
)
def test_a_waiting_thread_yields_on_every_system(system, call, monkeypatch):
    caller = ir.Function(ir.Module(), ir.FunctionType(ir.VoidType(), []), "caller")
    builder = ir.IRBuilder(caller.append_basic_block())
    context = numba.core.registry.cpu_target.target_context
    signature, emit = intrinsics._define_give_way(None)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        emit(context, builder, signature, ())
    (instruction,) = caller.blocks[0].instructions
    assert instruction.callee.name == call
