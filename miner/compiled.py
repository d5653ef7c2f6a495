"""The `kernel` decorator, and the machine instructions that numba does not offer itself."""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from platformdirs import user_cache_path

BLOCK = 8  # words in a block: 512 rows, which one vector instruction can count
LANES = 16  # floats that `lanes_at_least` compares at once
_PACKAGE = Path(__file__).parent


@cache
def _cache_folder(folder: Path) -> str:
    """A cache named after the kernels' source: numba alone misses a change to a callee in another file."""
    sources = [path.read_bytes() for path in sorted({*_PACKAGE.glob("*.py"), *folder.glob("*.py")})]
    digest = hashlib.sha256(b"".join(text for text in sources if b"kernel" in text)).hexdigest()[:16]
    return str(Path(numba.config.CACHE_DIR or user_cache_path("skyminer")) / f"kernels-{digest}")


def _compiler(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    def decorate(function: Callable[..., Any]) -> Any:
        folder = _cache_folder(Path(inspect.getfile(function)).parent)
        previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
        try:
            return numba.njit(nogil=True, error_model="numpy", **options)(function)
        finally:
            numba.config.CACHE_DIR = previous

    return decorate


# Called from Python. Cached on disk, and free of the interpreter's lock.
kernel = _compiler(cache=True)
# The same, for code that allocates nothing. Skipping reference counts makes tuples of arrays free to pass.
lean_kernel = _compiler(cache=True, _nrt=False)
# A part of a kernel: it allocates nothing, is inlined, and is never called from Python.
step = _compiler(_nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
# A step that returns a slice, which numba allows only if it is pasted into its caller.
view = _compiler(inline="always")


@intrinsic
def popcount(typing: Any, word: Any) -> Any:
    """The number of set bits in a 64-bit word."""
    return types.int64(word), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(typing: Any, word: Any) -> Any:
    """The position of the lowest set bit of a 64-bit word."""
    return types.int64(word), lambda context, builder, signature, args: builder.cttz(
        args[0], cgutils.false_bit
    )


@intrinsic
def fetch_add(typing: Any, counters: Any, position: Any, amount: Any) -> Any:
    """Add to an int64 counter that threads share, and return what it held. Adding 0 reads it afresh."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = context.make_array(signature.args[0])(context, builder, args[0]).data
        return builder.atomic_rmw("add", builder.gep(start, [args[1]]), args[2], "seq_cst")

    return types.int64(counters, types.int64, types.int64), generate


@intrinsic
def count_common(typing: Any, first: Any, second: Any, blocks: Any) -> Any:
    """The bits that two arrays of words share, within the blocks that start at the listed words."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left, right, starts = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args, args, strict=True)
        )
        vector = ir.VectorType(ir.IntType(64), BLOCK)

        def call(name: str, result: Any, value: Any) -> Any:
            shape = ir.FunctionType(result, [vector])
            function = cgutils.get_or_insert_function(builder.module, shape, f"llvm.{name}.v{BLOCK}i64")
            return builder.call(function, [value])

        def load(words: Any, start: Any) -> Any:
            return builder.load(
                builder.bitcast(builder.gep(words.data, [start]), vector.as_pointer()), align=8
            )

        total = cgutils.alloca_once_value(builder, vector(None))
        with cgutils.for_range(builder, starts.nitems) as loop:
            start = builder.load(builder.gep(starts.data, [loop.index]))
            both = builder.and_(load(left, start), load(right, start))
            builder.store(builder.add(builder.load(total), call("ctpop", vector, both)), total)
        return call("vector.reduce.add", vector.element, builder.load(total))

    return types.int64(first, second, blocks), generate


@intrinsic
def lanes_at_least(typing: Any, numbers: Any, start: Any, floor: Any) -> Any:
    """A mask whose bit i is set where `numbers.flat[start + i] >= floor`, for `LANES` floats at once."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.DoubleType(), LANES)
        first = builder.gep(context.make_array(signature.args[0])(context, builder, args[0]).data, [args[1]])
        loaded = builder.load(builder.bitcast(first, vector.as_pointer()), align=8)
        floors = builder.insert_element(vector(None), args[2], ir.IntType(32)(0))
        floors = builder.shuffle_vector(floors, floors, ir.VectorType(ir.IntType(32), LANES)(None))
        mask = builder.bitcast(builder.fcmp_ordered(">=", loaded, floors), ir.IntType(LANES))
        return builder.zext(mask, ir.IntType(64))

    return types.int64(numbers, types.int64, types.float64), generate
