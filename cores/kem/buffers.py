"""The check that keeps a command inside the memory that it may name."""

from typing import Any

from amaranth import Module, Mux, Signal, Value
from amaranth.utils import ceil_log2, exact_log2

from litepqc.cores.kem.interface import ALIGNMENT, MemoryMap, Operation
from litepqc.cores.params import HASH_BYTES, SEED_BYTES

_LOW = exact_log2(ALIGNMENT)


def _blocks(size: Value | int) -> Value | int:
    return (size + (ALIGNMENT - 1)) >> _LOW


def bad_address(m: Module, memory: MemoryMap, command: Any) -> Signal:  # noqa: ANN401
    """A register: whether a buffer that `command` uses is misaligned or out of bounds."""
    code, high = memory.code, ceil_log2(memory.buffer_bytes)
    buffers = ("public_key", "input", "output")
    used = {name: Signal(name=f"{name}_used") for name in buffers}
    largest = max(memory.public_key_bytes, code.secret_key_bytes, 2 ** len(command.length))
    blocks = {
        name: Signal(range(largest // ALIGNMENT + 2), name=f"{name}_blocks") for name in buffers
    }

    def uses(name: str, size: Value | int, when: Value | int = 1) -> None:
        m.d.comb += [used[name].eq(when), blocks[name].eq(_blocks(size))]

    def with_confirmation(size: int) -> Value:
        return Mux(command.confirm, size + HASH_BYTES, size)

    with m.Switch(command.operation):
        with m.Case(Operation.KEYGEN):
            uses("public_key", memory.public_key_bytes)
            uses("input", SEED_BYTES, when=command.supplied)
        with m.Case(Operation.ENCAP):
            uses("public_key", memory.public_key_bytes)
            uses("input", command.length, when=command.supplied)
            uses("output", with_confirmation(code.syndrome_bytes + HASH_BYTES))
        with m.Case(Operation.DECAP):
            uses("input", with_confirmation(code.syndrome_bytes))
            uses("output", HASH_BYTES)
        with m.Case(Operation.LOAD_KEY):
            uses("input", code.secret_key_bytes)
        with m.Case(Operation.EXPORT_KEY):
            uses("output", code.secret_key_bytes)
        with m.Case(Operation.STIR):
            uses("input", command.length)
        if Operation.ENCRYPT in memory.operations:
            with m.Case(Operation.ENCRYPT):
                uses("public_key", memory.public_key_bytes)
                uses("input", code.error_bytes)
                uses("output", code.syndrome_bytes)
        if Operation.DECRYPT in memory.operations:
            with m.Case(Operation.DECRYPT):
                uses("input", code.syndrome_bytes)
                uses("output", code.error_bytes)

    bad = Signal()
    m.d.sync += bad.eq(0)
    for name in buffers:
        address = command[name]
        overruns = address[_LOW:high] + blocks[name] > memory.buffer_bytes // ALIGNMENT
        with m.If(used[name] & (address[:_LOW].any() | address[high:].any() | overruns)):
            m.d.sync += bad.eq(1)
    return bad
