"""Machine instructions that numba has no word for, each with a twin in plain Python."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from workbench.engine.trees.kernels.jit import Function
from workbench.runtime.answer import Array

INT32 = ir.IntType(32)
INT64 = ir.IntType(64)

_counter_lock = threading.Lock()


def compiled_as(definition: Callable[..., Any]) -> Callable[[Function], Function]:
    """Replace a function by an intrinsic, unless the JIT is off."""

    def choose(twin: Function) -> Function:
        return twin if numba.config.DISABLE_JIT else intrinsic(definition)

    return choose


def address_of(context: Any, builder: Any, array_type: Any, array: Any, position: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.gep(data, [position])


def _define_lowest_bit(_typing: Any, _word: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        zero_is_undefined = cgutils.false_bit
        return builder.cttz(args[0], zero_is_undefined)

    return types.int64(types.uint64), emit


@compiled_as(_define_lowest_bit)
def lowest_bit(word: int) -> int:
    """The position of the lowest bit that is set."""
    alone = int(word) & -int(word)
    return alone.bit_length() - 1


def _define_add_pair(_typing: Any, pairs: Any, _position: Any, _first: Any, _second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array, position, first, second = args
        pair_type = ir.VectorType(INT64, 2)
        offset = builder.add(position, position)
        start = address_of(context, builder, signature.args[0], array, offset)
        address = builder.bitcast(start, pair_type.as_pointer())
        added = ir.Constant(pair_type, ir.Undefined)
        added = builder.insert_element(added, first, INT32(0))
        added = builder.insert_element(added, second, INT32(1))
        total = builder.add(builder.load(address, align=8), added)
        builder.store(total, address, align=8)
        return context.get_dummy_value()

    return types.void(pairs, types.int64, types.int64, types.int64), emit


@compiled_as(_define_add_pair)
def add_pair(pairs: Array, position: int, first: int, second: int) -> None:
    """Add to one row of a contiguous n × 2 array of int64, in one vector instruction."""
    pairs[position, 0] += first
    pairs[position, 1] += second


def _define_add_and_count(_typing: Any, cells: Any, _start: Any, _first: Any, _second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array, start, first, second = args
        bin_type = ir.VectorType(ir.DoubleType(), 4)
        first_cell = address_of(context, builder, signature.args[0], array, start)
        address = builder.bitcast(first_cell, bin_type.as_pointer())
        added = builder.insert_element(bin_type([0.0, 0.0, 1.0, 0.0]), first, INT32(0))
        added = builder.insert_element(added, second, INT32(1))
        builder.store(builder.fadd(builder.load(address, align=8), added), address, align=8)
        return context.get_dummy_value()

    return types.void(cells, types.uint64, types.float64, types.float64), emit


@compiled_as(_define_add_and_count)
def add_and_count(cells: Array, start: int, first: float, second: float) -> None:
    """Add both numbers and then 1 to a bin of four cells, in one vector instruction."""
    cells[int(start) + np.arange(4)] += (first, second, 1.0, 0.0)


def _define_prefetch(_typing: Any, array: Any, _position: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        element = address_of(context, builder, signature.args[0], args[0], args[1])
        address = builder.bitcast(element, cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, INT32, INT32, INT32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading = INT32(0)
        into_nearest_cache = INT32(3)
        as_data = INT32(1)
        builder.call(function, [address, for_reading, into_nearest_cache, as_data])
        return context.get_dummy_value()

    return types.void(array, types.int64), emit


@compiled_as(_define_prefetch)
def prefetch(array: Array, position: int) -> None:
    """Start to fetch the element at a flat position, which will soon be read."""
    array.item(position)


def _define_atomic_add(_typing: Any, counter: Any, _amount: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = address_of(context, builder, signature.args[0], args[0], INT64(0))
        return builder.atomic_rmw("add", address, args[1], "seq_cst")

    return types.int64(counter, types.int64), emit


@compiled_as(_define_atomic_add)
def atomic_add(counter: Array, amount: int) -> int:
    """Add to `counter[0]`, and return what it held before."""
    with _counter_lock:
        before = counter[0]
        counter[0] = before + amount
    return before


def _define_atomic_read(_typing: Any, counter: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = address_of(context, builder, signature.args[0], args[0], INT64(0))
        return builder.load_atomic(address, "acquire", align=8)

    return types.int64(counter), emit


@compiled_as(_define_atomic_read)
def atomic_read(counter: Array) -> int:
    """`counter[0]`, and with it all that was written before it was last added to."""
    return counter[0]


def _define_give_way(_typing: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
        name = "SwitchToThread" if sys.platform == "win32" else "sched_yield"
        kind = ir.FunctionType(INT32, [])
        builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [])
        return context.get_dummy_value()

    return types.void(), emit


@compiled_as(_define_give_way)
def give_way() -> None:
    """Let another thread have this core."""
    time.sleep(0)
