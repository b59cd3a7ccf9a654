"""Eight floats that kernels work on at once, where the compiler would take them one by one.

They have the operators of a numpy array, and with the JIT off they are one. LLVM fits them to
whatever vectors the processor has.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from workbench.engine.trees.kernels.intrinsics import INT32, address_of, compiled_as
from workbench.runtime.answer import Array

N_LANES = 8
FLOATS = ir.VectorType(ir.DoubleType(), N_LANES)
TRUTHS = ir.VectorType(ir.IntType(1), N_LANES)
ARITHMETIC = {
    operator.add: "fadd",
    operator.iadd: "fadd",
    operator.sub: "fsub",
    operator.mul: "fmul",
    operator.truediv: "fdiv",
}
COMPARISONS = {operator.gt: ">", operator.ge: ">=", operator.le: "<="}


class LanesType(types.Type):
    def __init__(self, vector: ir.VectorType) -> None:
        self.vector = vector
        super().__init__(name=f"Lanes({vector})")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: LanesType) -> None:
        super().__init__(manager, lanes, lanes.vector)


floats = LanesType(FLOATS)
truths = LanesType(TRUTHS)


def _in_every_lane(builder: Any, value: Any) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    first = builder.insert_element(FLOATS(ir.Undefined), value, INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INT32, N_LANES)([0] * N_LANES))


def _define_operator(
    function: Callable[..., Any], emit: Callable[..., Any], *, takes: LanesType, gives: LanesType
) -> None:
    """With lanes on the left, and lanes or one float on the right."""

    def result_type(left: Any, right: Any) -> LanesType | None:
        return gives if left == takes and right in (takes, types.float64) else None

    def lower(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return emit(builder, args[0], _in_every_lane(builder, args[1]))

    type_callable(function)(lambda _context: result_type)
    lower_builtin(function, takes, takes)(lower)
    lower_builtin(function, takes, types.float64)(lower)


def _instruction(name: str, *settings: str) -> Callable[..., Any]:
    return lambda builder, left, right: getattr(builder, name)(*settings, left, right)


for _function, _name in ARITHMETIC.items():
    _define_operator(_function, _instruction(_name), takes=floats, gives=floats)
for _function, _sign in COMPARISONS.items():
    _define_operator(_function, _instruction("fcmp_ordered", _sign), takes=floats, gives=truths)
_define_operator(operator.and_, _instruction("and_"), takes=truths, gives=truths)


def _lanes_address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    first = address_of(context, builder, signature.args[0], args[0], args[1])
    return builder.bitcast(first, FLOATS.as_pointer())


def _define_load(_typing: Any, array: Any, _start: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_lanes_address(context, builder, signature, args), align=8)

    return floats(array, types.int64), emit


@compiled_as(_define_load)
def load(array: Array, start: int) -> Array:
    return array[start + np.arange(N_LANES)]


def _define_store(_typing: Any, array: Any, _start: Any, _lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _lanes_address(context, builder, signature, args), align=8)
        return context.get_dummy_value()

    return types.void(array, types.int64, floats), emit


@compiled_as(_define_store)
def store(array: Array, start: int, lanes: Array) -> None:
    array[start + np.arange(N_LANES)] = lanes


def _define_full(_typing: Any, _value: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return _in_every_lane(builder, args[0])

    return floats(types.float64), emit


@compiled_as(_define_full)
def full(value: float) -> Array:
    return np.full(N_LANES, value, dtype=float)


def _define_where(_typing: Any, _condition: Any, _chosen: Any, _otherwise: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.select(*args)

    return floats(truths, floats, floats), emit


@compiled_as(_define_where)
def where(condition: Array, chosen: Array, otherwise: Array) -> Array:
    return np.where(condition, chosen, otherwise)


def _define_largest(_typing: Any, _lanes: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        lanes = args[0]
        for distance in (4, 2, 1):
            order = ir.VectorType(INT32, N_LANES)([lane ^ distance for lane in range(N_LANES)])
            others = builder.shuffle_vector(lanes, lanes, order)
            lanes = builder.select(builder.fcmp_ordered(">", others, lanes), others, lanes)
        return builder.extract_element(lanes, INT32(0))

    return types.float64(floats), emit


@compiled_as(_define_largest)
def largest(lanes: Array) -> float:
    """None may be NaN."""
    return lanes.max()
