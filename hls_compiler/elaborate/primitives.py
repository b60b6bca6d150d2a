"""Calls of functions that have no body: the library's primitives, and those of <string.h>."""

import re
from collections.abc import Hashable
from functools import partial
from math import gcd

from cipherbench.hls_compiler import limits
from cipherbench.hls_compiler.elaborate.arrays import pack, unpack
from cipherbench.hls_compiler.elaborate.context import Context
from cipherbench.hls_compiler.elaborate.memory import Memory
from cipherbench.hls_compiler.elaborate.objects import Stream
from cipherbench.hls_compiler.elaborate.operations import intrinsic
from cipherbench.hls_compiler.elaborate.paths import Builder, Path
from cipherbench.hls_compiler.elaborate.pointers import Indexed, Value, as_bits, step
from cipherbench.hls_compiler.frontend.llvm_module import Function, Instruction, source_name
from cipherbench.hls_compiler.frontend.llvm_syntax import Unsupported
from cipherbench.hls_compiler.ir.arithmetic import equal, less, subtract
from cipherbench.hls_compiler.ir.bitwise import mux
from cipherbench.hls_compiler.ir.nodes import Node, concat, const, trailing_zeros, zero_extend
from cipherbench.hls_compiler.structure import End, Interface

_HEAP = re.compile(r"@(_Zn[wa]|_Zd[la]|(malloc|calloc|realloc|free|aligned_alloc)$)")
_ON_BYTES = re.compile(r"@(?:llvm\.)?(memcpy|memmove|memset|memcmp|bcmp)\b")
_WORDS_WITHOUT_A_LOOP = 4
_NOTHING = const(0, 0)


class Primitives:
    def __init__(self, context: Context, builder: Builder, memory: Memory) -> None:
        self._context = context
        self._builder = builder
        self._memory = memory
        self._polls: list[tuple[Hashable, End]] = []  # each instruction, with its stream's other end

    def learn(self) -> None:
        self._context.learnt.own_polls |= {
            poll for poll, other in self._polls if other in self._builder.ports
        }

    def stand_in(self, call: Instruction, args: list[Value]) -> Function | None:
        """The function of hls_library.c that does the work, if it cannot be wired up."""
        module, storage = self._context.module, self._context.storage
        if not (found := _ON_BYTES.match(call.word)):
            return module.function(f"@__hls_{call.word[1:]}")
        name, length = found[1].replace("bcmp", "memcmp"), as_bits(args[2])
        targets = [
            each for pointer in args[: 1 + (name != "memset")] for each, _ in self._memory.targets(pointer)
        ]
        sizes = [each.words.size for each in targets if each.words]
        if length.op == "const":
            is_table = name != "memcmp" and targets and targets[0].is_constant
            if (
                is_table
                or not sizes
                or (name != "memcmp" and length.value <= _WORDS_WITHOUT_A_LOOP * min(sizes))
            ):
                return None
        elif not sizes and not any(each.may_be_longer or storage.is_undecided(each) for each in targets):
            return None
        unit = 1 if name == "memcmp" else gcd(1 << trailing_zeros(length.ones | 8), *sizes)
        # Only bytes are sure to be right where a pointer is not known to be aligned.
        if any(not self._memory.is_aligned(pointer, unit) for pointer in args[: 1 + (name != "memset")]):
            unit = 1
        return module.function(f"@__hls_{name}{unit}")

    def call(self, path: Path, call: Instruction, args: list[Value]) -> Node:
        """It may move the path on."""
        name = call.word[1:]
        if name in ("__hls_read", "__hls_write", "__hls_can_read", "__hls_can_write"):
            return self._use_stream(path, name.removeprefix("__hls_"), args)
        if found := _ON_BYTES.match(call.word):
            if found[1] in ("memcmp", "bcmp"):
                return self._compare(path, args[0], args[1], as_bits(args[2]), call.width)
            with self._builder.carrying(path, as_bits(args[0])) as result:
                self._fill(path, args[0], args[1], as_bits(args[2]), is_copy=found[1] != "memset")
                return result.on(path)[0]
        if name.startswith("llvm."):
            value = intrinsic(name, [as_bits(arg) for arg in args], call.width, call.numbers)
            if value is None:
                raise Unsupported(f"this built-in function ({name}) is not supported")
            return value
        if name == "__hls_size":
            raise Unsupported("a stream has no fill level; use empty() or full() in place of size()")
        if name == "__hls_wait":
            self._builder.advance(path).target.cycle_start = "wait"
        elif name == "__hls_stream":
            self._declare_stream(args[0], as_bits(args[1]).value, as_bits(args[2]).value)
        elif _HEAP.match(call.word):
            raise Unsupported("heap allocation is not supported; use an array of fixed size")
        elif name != "__hls_pragma":
            raise Unsupported(
                f"'{source_name(call.word)}' has no body; add the file that defines it, "
                "or hide the call with #ifndef __SYNTHESIS__"
            )
        return _NOTHING

    def _declare_stream(self, pointer: Value, word_bytes: int, depth: int) -> None:
        if not (place := self._memory.fixed_place(pointer)):
            raise Unsupported("a stream must lie at a fixed place")
        self._context.storage.declare_stream(*place, word_bytes, depth, self._builder.location)

    def _use_stream(self, path: Path, action: str, args: list[Value]) -> Node:
        streams = self._memory.streams(args[0])
        if not streams and self._memory.targets(args[0]):
            raise Unsupported(
                "there is no stream at this place; an array of streams needs its size, as in `in[4]`"
            )
        if not streams:
            self._memory.dangling.append(self._builder.location)
            return const(0, 1)
        options = [(condition, partial(self._use, stream, action, args)) for stream, condition in streams]
        return self._builder.choose(path, options, "ready")

    def _use(self, stream: Stream, action: str, args: list[Value], path: Path) -> Node:
        builder, is_reading = self._builder, action.endswith("read")
        end, other = (stream.source, stream.sink) if is_reading else (stream.sink, stream.source)
        assert end and other
        if isinstance(stream, Interface) and other.ports:
            raise Unsupported(f"stream '{stream.name}' is both read and written; a port has one direction")
        if action == "read":
            self._memory.store(path, args[1], unpack(stream.packing, builder.use(path, end, "read").data))
        elif action == "write":
            word = pack(stream.packing, self._memory.load(path, args[1], stream.packing.size))
            builder.use(path, end, "write", zero_extend(word, end.width))
        else:
            # A FIFO shows what the task itself has done to it only in the next cycle.
            self._polls.append((self._memory.asker, other))
            if self._memory.asker in self._context.learnt.own_polls:
                builder.advance(path).target.cycle_start = "poll"
            return builder.use(path, end, "poll").ready
        return const(0, 1)

    def _longest(self, length: Node, *pointers: Value) -> int:
        if length.op == "const":
            if length.value > limits.OBJECT_BYTES:
                raise Unsupported(f"{length.value:,} bytes are over the limit of {limits.OBJECT_BYTES:,}")
            return length.value
        longest = length.ones
        for pointer in pointers:
            targets, place = self._memory.targets(pointer), self._memory.fixed_place(pointer)
            for target, _ in targets:
                target.is_indexed = True
            size = max([target.size for target, _ in targets], default=0)
            longest = min(longest, size - (place[1] if place else 0))
        return longest

    def _bytes(self, path: Path, pointer: Value, count: int) -> list[Node]:
        return [self._memory.load(path, step(pointer, k, []), 8) for k in range(count)]

    def _fill(self, path: Path, target: Value, source: Value, length: Node, is_copy: bool) -> None:
        count = self._longest(length, *[target, source][: 1 + is_copy])
        source = source if is_copy else zero_extend(as_bits(source), 8)
        if length.op == "const" and count:
            halves = (target.base, target.index) if isinstance(target, Indexed) else (target,)
            with self._builder.carrying(path, *halves) as held:
                value = (
                    self._memory.load(path, source, 8 * count) if is_copy else _filled(as_bits(source), count)
                )
                base, *index = held.on(path)
            self._memory.note_escape(value)
            self._memory.store(
                path, Indexed(base, index[0], target.stride) if isinstance(target, Indexed) else base, value
            )
            return
        for k, byte in enumerate(self._bytes(path, source, count) if is_copy else [as_bits(source)] * count):
            self._memory.store(path, step(target, k, []), byte, less(const(k, length.width), length))

    def _compare(self, path: Path, left: Value, right: Value, length: Node, width: int) -> Node:
        count, result = self._longest(length, left, right), const(0, width)
        pairs = zip(self._bytes(path, left, count), self._bytes(path, right, count), strict=True)
        for k, (a, b) in reversed(list(enumerate(pairs))):
            decided = mux(equal(a, b), result, subtract(zero_extend(a, width), zero_extend(b, width)))
            result = mux(less(const(k, length.width), length), decided, const(0, width))
        return result


def _filled(byte: Node, count: int) -> Node:
    if byte.op == "const":
        return const(int.from_bytes(bytes([byte.value]) * count), 8 * count)
    return concat([byte] * count)
