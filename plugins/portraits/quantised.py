"""The nearest of many vectors to many others, by dot products of bytes, compiled by numba.

A processor multiplies four times as many bytes as floats at once. For vectors of up to unit length,
a product is right to about 0.002.
"""

from concurrent.futures import ThreadPoolExecutor
from itertools import product
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from textmine.toolkit.arrays import Ints, Matrix, blocks
from textmine.toolkit.compiling import compiled

# A tile's sums stay in the registers: those of four queries with two vectors of candidates.
_QUERIES, _LANES = 4, 16
_CANDIDATES = 2 * _LANES
# So many queries meet each tile's candidates while those are in the nearest cache.
_TOGETHER = 64
# A candidate's bytes are unsigned, with this for zero. A product of 1 comes to about `_ONE`.
_ZERO, _ONE = 64, 30_000
_SUMS, _BYTES = ir.VectorType(ir.IntType(16), _LANES), ir.VectorType(ir.IntType(8), 2 * _LANES)


def nearest_by_bytes(
    queries: Matrix, candidates: Matrix, top: int, workers: int
) -> tuple[Ints, Matrix]:
    """Each query's candidates with the highest dot products, best first, and the products."""
    top = min(top, len(candidates))
    scale = (_ZERO - 1) / max(candidates.max(initial=0), -candidates.min(initial=0), 0.3)
    tiles = _pairs(candidates, scale, _ZERO, _CANDIDATES).transpose(0, 2, 1).copy()
    own = min(_ONE / scale, 127 / max(queries.max(initial=0), -queries.min(initial=0), 0.1))

    def search(rows: slice) -> tuple[Ints, Ints]:
        pairs = _pairs(queries[rows], own, 0, _TOGETHER).reshape(-1, tiles.shape[1])
        excess = _ZERO * pairs.view(np.int8).sum(axis=1, dtype=np.int16)
        found = np.zeros((len(pairs), top), np.int32)
        products = np.full((len(pairs), top), -(2**15), np.int16)
        _search(pairs.repeat(2, axis=1), excess, tiles, len(candidates), found, products)
        return found[: rows.stop - rows.start], products[: rows.stop - rows.start]

    found, products = np.zeros((len(queries), top), np.int32), np.zeros((len(queries), top), "f")
    pool, parts = ThreadPoolExecutor(workers), [*blocks(len(queries) if top else 0)]
    try:
        for rows, both in zip(parts, pool.map(search, parts)):
            found[rows], products[rows] = both
    finally:
        pool.shutdown(cancel_futures=True)
    return found, products / np.float32(scale * own)


def _pairs(vectors: Matrix, scale: float, zero: int, together: int) -> Ints:
    """Scaled to bytes, two to an item, in groups of rows. Zeros fill the last group and item."""
    size, width = vectors.shape
    rounded = np.full((size + -size % together, width + width % 2), zero, np.int8)
    for rows in blocks(size):
        rounded[rows, :width] = np.rint(vectors[rows] * np.float32(scale) + zero)
    return rounded.view(np.int16).reshape(-1, together, rounded.shape[1] // 2)


@compiled
def _search(queries: Any, excess: Any, tiles: Any, size: int, found: Any, products: Any) -> None:
    """`excess` is what the candidates' zero adds to a query's sums. They may wrap on the way."""
    sums, last = np.empty((_QUERIES, _CANDIDATES), np.int16), found.shape[1] - 1
    for first in range(0, len(queries), _TOGETHER):
        for tile in range(len(tiles)):
            for start in range(first, first + _TOGETHER, _QUERIES):
                highest = _tile(queries, start, excess, tiles, tile, sums)
                for row in range(start, start + _QUERIES):
                    if highest[row - start] <= products[row, last]:
                        continue
                    for lane in range(min(_CANDIDATES, size - tile * _CANDIDATES)):
                        score, at = sums[row - start, lane], last
                        if score > products[row, last]:
                            while at and score > products[row, at - 1]:
                                products[row, at] = products[row, at - 1]
                                found[row, at] = found[row, at - 1]
                                at -= 1
                            products[row, at], found[row, at] = score, tile * _CANDIDATES + lane


@intrinsic  # type: ignore[untyped-decorator]
def _tile(_: Any, queries: Any, start: Any, excess: Any, tiles: Any, tile: Any, sums: Any) -> Any:
    """The products of the queries from `start` on with one tile's candidates, into `sums`.

    It gives each query's highest.
    """

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def address(argument: int, kind: Any, *indices: Any) -> Any:
            of = signature.args[argument]
            array = context.make_array(of)(context, builder, arguments[argument])
            at = [cgutils.intp_t(i) if isinstance(i, int) else i for i in indices]
            item = cgutils.get_item_pointer(context, builder, of, array, at)
            return builder.bitcast(item, kind.as_pointer())

        def spread(pointer: Any) -> Any:
            count = 16 * _LANES // pointer.type.pointee.width
            one = builder.load(pointer, align=2)
            one = builder.bitcast(one, ir.VectorType(one.type, 1))
            every = builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), count)(None))
            return builder.bitcast(every, _SUMS)

        rows = [builder.add(arguments[1], cgutils.intp_t(n)) for n in range(_QUERIES)]
        totals = {
            (n, k): cgutils.alloca_once_value(
                builder, builder.neg(spread(address(2, ir.IntType(16), rows[n])))
            )
            for n, k in product(range(_QUERIES), (0, _LANES))
        }
        shape = context.make_array(signature.args[3])(context, builder, arguments[3]).shape
        with cgutils.for_range(builder, builder.extract_value(shape, 1)) as loop:
            # Each pair of a query is there twice, since 32 bits are spread by a mere load.
            twice = builder.add(loop.index, loop.index)
            for (n, k), total in totals.items():
                own = spread(address(0, ir.IntType(32), rows[n], twice))
                theirs = builder.load(address(3, _SUMS, arguments[4], loop.index, k), align=2)
                more = _multiply_pairs(context, builder, theirs, own)
                builder.store(builder.add(builder.load(total), more), total)
        for (n, k), total in totals.items():
            builder.store(builder.load(total), address(5, _SUMS, n, k), align=2)
        kind = ir.FunctionType(_SUMS.element, [_SUMS])
        name = f"llvm.vector.reduce.smax.v{_LANES}i16"
        reduce = cgutils.get_or_insert_function(builder.module, kind, name)
        halves = ([builder.load(totals[n, k]) for k in (0, _LANES)] for n in range(_QUERIES))
        higher = (builder.select(builder.icmp_signed(">", a, b), a, b) for a, b in halves)
        return cgutils.pack_array(builder, [builder.call(reduce, [each]) for each in higher])

    highest = types.UniTuple(types.int16, _QUERIES)
    return highest(queries, types.intp, excess, tiles, types.intp, sums), build


def _multiply_pairs(context: Any, builder: Any, unsigned: Any, signed: Any) -> Any:
    """In each lane, the dot product of two bytes with two."""
    if "+avx2" in context.codegen().magic_tuple()[2]:
        kind = ir.FunctionType(_SUMS, [_BYTES, _BYTES])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx2.pmadd.ub.sw")
        return builder.call(
            function, [builder.bitcast(each, _BYTES) for each in (unsigned, signed)]
        )
    byte = _SUMS([8] * _LANES)
    high, low = (
        builder.mul(builder.lshr(a, byte), builder.ashr(b, byte))
        for a, b in ((unsigned, signed), (builder.shl(unsigned, byte), builder.shl(signed, byte)))
    )
    return builder.add(high, low)
