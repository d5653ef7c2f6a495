"""Machine instructions that numba does not offer itself. LLVM fits them to the processor at hand."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.extending import intrinsic

BLOCK = 8  # words in a block: 512 rows, which one vector instruction can count
LANES = 16  # floats that `lanes_at_least` compares at once
_WORDS = ir.VectorType(ir.IntType(64), BLOCK)


def _address(context: Any, builder: Any, kind: Any, array: Any, start: Any, vector: Any = _WORDS) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [start]), vector.as_pointer())


def _two_blocks(context: Any, builder: Any, signature: Any, args: Any, start: Any) -> list[Any]:
    """The block at `start` in each of the first two arguments."""
    return [
        builder.load(_address(context, builder, signature.args[i], args[i], start), align=8) for i in (0, 1)
    ]


def _on_words(builder: Any, name: str, result: Any, words: Any) -> Any:
    shape = ir.FunctionType(result, [_WORDS])
    return builder.call(
        cgutils.get_or_insert_function(builder.module, shape, f"llvm.{name}.v{BLOCK}i64"), [words]
    )


def _any_bit(builder: Any, words: Any) -> Any:
    return cgutils.is_true(builder, _on_words(builder, "vector.reduce.or", _WORDS.element, words))


def _do_not_unroll(module: Any, loop_end: Any) -> None:
    """Most covers have a block or two, and then an unrolled loop is slower, to compile and to run."""
    hint = module.add_metadata([ir.MetaDataString(module, "llvm.loop.unroll.disable")])
    loop = module.add_metadata([ir.MetaDataString(module, f"loop {len(module.metadata)}"), hint])
    loop.operands = (loop, hint)  # LLVM knows a loop's hints by their pointing to themselves
    loop_end.terminator.set_metadata("llvm.loop", loop)


@intrinsic
def lowest_bit(typing: Any, word: Any) -> Any:
    """The position of the lowest set bit of a 64-bit word."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.false_bit)

    return types.int64(word), generate


@intrinsic
def fetch_add(typing: Any, counters: Any, position: Any, amount: Any) -> Any:
    """Add to an int64 counter that threads share, and return what it held."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        counter = _address(context, builder, signature.args[0], args[0], args[1], ir.IntType(64))
        return builder.atomic_rmw("add", counter, args[2], "seq_cst")

    return types.int64(counters, types.int64, types.int64), generate


@intrinsic
def part(typing: Any, array: Any, start: Any, length: Any) -> Any:
    """`array[start : start + length]` of a flat array, without the checks that a slice costs."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        result = context.make_array(signature.return_type)(context, builder, args[0])
        result.data = builder.gep(result.data, [args[1]])
        result.nitems = args[2]
        result.shape = cgutils.pack_array(builder, [args[2]])
        return impl_ret_borrowed(context, builder, signature.return_type, result._getvalue())

    return array(array, types.int64, types.int64), generate


@intrinsic
def prefetch(typing: Any, array: Any, position: Any) -> Any:
    """Ask for an element to be brought from memory, because it will be read soon."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, signature.args[0], args[0], args[1], ir.IntType(8))
        flag = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        for_reading, keep_close, as_data = flag(0), flag(3), flag(1)
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(function, [address, for_reading, keep_close, as_data])

    return types.void(array, types.int64), generate


@intrinsic
def bit_count(typing: Any, word: Any) -> Any:
    """How many bits of a 64-bit word are set."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(word), generate


@intrinsic
def and_block(typing: Any, first: Any, second: Any, result: Any, start: Any) -> Any:
    """Write `first & second` to `result` for one block, and tell whether any bit is left."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        both = builder.and_(*_two_blocks(context, builder, signature, args, args[3]))
        builder.store(both, _address(context, builder, signature.args[2], args[2], args[3]), align=8)
        return _any_bit(builder, both)

    return types.boolean(first, second, result, types.int64), generate


@intrinsic
def block_exceeds(typing: Any, first: Any, second: Any, start: Any) -> Any:
    """Whether a block of `first` has a bit that `second` lacks."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left, right = _two_blocks(context, builder, signature, args, args[2])
        return _any_bit(builder, builder.and_(left, builder.not_(right)))

    return types.boolean(first, second, types.int64), generate


@intrinsic
def shared_words(typing: Any, first: Any, second: Any, start: Any) -> Any:
    """A mask of the words of a block in which two arrays share a bit."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        both = builder.and_(*_two_blocks(context, builder, signature, args, args[2]))
        mask = builder.bitcast(builder.icmp_unsigned("!=", both, _WORDS(None)), ir.IntType(BLOCK))
        return builder.zext(mask, ir.IntType(64))

    return types.int64(first, second, types.int64), generate


@intrinsic
def count_common(typing: Any, first: Any, second: Any, blocks: Any) -> Any:
    """The bits that two arrays of words share, within the blocks that start at the listed words."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        starts = context.make_array(signature.args[2])(context, builder, args[2])
        total = cgutils.alloca_once_value(builder, _WORDS(None))
        with cgutils.for_range(builder, starts.nitems) as loop:
            start = builder.load(builder.gep(starts.data, [loop.index]))
            both = builder.and_(*_two_blocks(context, builder, signature, args, start))
            loop_end = builder.block
            builder.store(builder.add(builder.load(total), _on_words(builder, "ctpop", _WORDS, both)), total)
        _do_not_unroll(builder.module, loop_end)
        return _on_words(builder, "vector.reduce.add", _WORDS.element, builder.load(total))

    return types.int64(first, second, blocks), generate


@intrinsic
def lanes_at_least(typing: Any, numbers: Any, start: Any, floor: Any) -> Any:
    """A mask whose bit i is set where `numbers.flat[start + i] >= floor`, for `LANES` floats at once."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.DoubleType(), LANES)
        loaded = builder.load(
            _address(context, builder, signature.args[0], args[0], args[1], vector), align=8
        )
        floors = builder.insert_element(vector(None), args[2], ir.IntType(32)(0))
        floors = builder.shuffle_vector(floors, floors, ir.VectorType(ir.IntType(32), LANES)(None))
        mask = builder.bitcast(builder.fcmp_ordered(">=", loaded, floors), ir.IntType(LANES))
        return builder.zext(mask, ir.IntType(64))

    return types.int64(numbers, types.int64, types.float64), generate
