"""The random generator: 32 bytes of state, which every use replaces through SHAKE256.

    mix:   state          = SHAKE256(0x80 ‖ state ‖ data)
    draw:  state ‖ output = SHAKE256(0x81 ‖ state)

So the state tells nothing about earlier output. It is zero after a wipe, and nothing can be drawn
until one mix has had at least 32 supplied bytes, or `HARVEST_BYTES` of noise.
"""

from collections.abc import Callable
from typing import Any

from amaranth import Signal, Value
from amaranth.lib import stream

from litepqc.cores.common.health import HARVEST_BYTES
from litepqc.cores.engine.machine import STATE_BYTES, Machine
from litepqc.cores.engine.operations import RANDOM_BYTES

MIX, DRAW = 0x80, 0x81


def draw(machine: Machine[Any]) -> None:
    """Leaves the hasher giving random bytes."""
    machine.refuse(machine.status.NOT_SEEDED, when=~machine.flags.seeded)
    with machine.hashing(DRAW) as message:
        machine.recall(machine.random_state, message)
    machine.save(machine.hasher.bytes, machine.random_state)


def supply_or_draw(
    machine: Machine[Any],
    size: int,
    use: Callable[[stream.Interface], None],
    *,
    supplied: stream.Interface,
    drawn: stream.Interface,
) -> None:
    """Begins an attempt, in which `use` takes `size` bytes from the input or from the hasher."""
    with machine.when(machine.command.supplied):
        machine.open_input(machine.command.input, size)
        use(supplied)
    with machine.when(~machine.command.supplied):
        draw(machine)
        use(drawn)
    machine.count_attempt()


def give(machine: Machine[Any]) -> None:
    """The whole of RANDOM."""
    draw(machine)
    machine.open_output()
    machine.copy(machine.hasher.bytes, machine.writer.i, count=RANDOM_BYTES)


def stir(machine: Machine[Any]) -> None:
    machine.open_input(machine.command.input, machine.command.length)
    _hash_with_state(machine, machine.reader.bytes)
    _keep_hash(machine, STATE_BYTES)


def harvest(machine: Machine[Any], noise: stream.Interface, noise_failed: Value) -> None:
    m = machine.m
    failed = Signal()
    m.d.sync += failed.eq(failed | noise_failed)
    with machine.step():
        m.d.sync += failed.eq(noise_failed)

    # A failed source may fall silent, so the hash stops waiting for it, and is then thrown away.
    samples = stream.Signature(8).create()
    m.d.comb += [
        samples.valid.eq(noise.valid | failed),
        samples.payload.eq(noise.payload),
        noise.ready.eq(samples.ready),
    ]
    _hash_with_state(machine, samples)
    machine.refuse(machine.status.NOISE_FAILED, when=failed)
    _keep_hash(machine, HARVEST_BYTES)


def _hash_with_state(machine: Machine[Any], data: stream.Interface) -> None:
    with machine.hashing(MIX) as message:
        machine.recall(machine.random_state, message)
        machine.copy(data, message, count=machine.command.length)


def _keep_hash(machine: Machine[Any], enough: int) -> None:
    machine.save(machine.hasher.bytes, machine.random_state)
    with machine.when(machine.command.length >= enough):
        machine.remember("seeded")
