"""What both toys share. A secret key is a seed, and then the public key, which is its hash."""

from dataclasses import dataclass
from hashlib import shake_256

from amaranth.lib import enum

from litepqc.cores.engine import generator
from litepqc.cores.engine.buffers import Extent
from litepqc.cores.engine.contract import Contract, Window, command_layout, result_layout
from litepqc.cores.engine.hasher import Hasher
from litepqc.cores.engine.machine import Machine
from litepqc.cores.engine.shell import Shell
from litepqc.cores.scheme import BufferLayout

BYTES = 32
"""Of a seed, of a public key, and of every other value."""
SEED, PUBLIC_KEY = range(BYTES), range(BYTES, 2 * BYTES)
"""Their places in the engine's store."""
ONE_VALUE = Extent(BYTES)
BUFFERS = BufferLayout(scratch_bytes=2048, row_bytes=BYTES, row_stride=BYTES)


def hashed(*parts):
    return shake_256(b"".join(parts)).digest(BYTES)


class Activity(enum.Flag, shape=16):
    HASH = 1


@dataclass(frozen=True)
class Profile:
    name: str
    port_width: int


PROFILES = {"fast": Profile("fast", port_width=32)}


@dataclass(frozen=True)
class ParameterSet:
    name: str
    seed_bytes = public_key_bytes = BYTES

    @property
    def code_name(self):
        return self.name

    @property
    def plain(self):
        return self


@dataclass(frozen=True)
class MemoryMap:
    profile: Profile
    operations: tuple

    @property
    def window(self):
        return Window(self.profile.port_width, buffer_bytes=8192, total_bytes=8192)


def contract_of(memory, operation, status, flags=()):
    command, result = command_layout(operation, *flags), result_layout(status)
    return Contract(command, result, Activity, memory.window, dict.fromkeys(operation, 2**20))


class HashedKeys(Shell):
    """An engine that can make, load, export and lock such a key."""

    def machine_for(self, job):
        hasher = Hasher(0, serial=False)
        return Machine(self.contract, job, hasher, key_bytes=2 * BYTES, spare_bytes=BYTES, ports=0)

    def routines(self, machine):
        operation = self.contract.operation
        machine.m.d.comb += self.activity.eq(machine.hasher.busy)
        return {
            operation.KEYGEN: lambda: _generate(machine),
            operation.LOAD_KEY: lambda: _load(machine),
            operation.EXPORT_KEY: machine.export_key,
            operation.LOCK: lambda: machine.remember("locked"),
            operation.RANDOM: lambda: generator.give(machine),
        }

    def extents(self, machine):
        operation, seed = self.contract.operation, Extent(BYTES, machine.command.supplied)
        return {
            operation.KEYGEN: {"public_key": ONE_VALUE, "input": seed},
            operation.LOAD_KEY: {"input": Extent(2 * BYTES)},
            operation.EXPORT_KEY: {"output": Extent(2 * BYTES)},
        }


def draw(machine, place):
    """Fills a `place` in the store from the input, or else from the random generator."""
    with machine.when(machine.command.supplied):
        machine.open_input(machine.command.input, BYTES)
        machine.save(machine.reader.bytes, place)
    with machine.when(~machine.command.supplied):
        generator.draw(machine)
        machine.save(machine.hasher.bytes, place)


def read(machine, address, sink, size=BYTES):
    machine.open_input(address, size)
    machine.copy(machine.reader.bytes, sink, count=size)


def write_hash(machine):
    machine.copy(machine.hasher.bytes, machine.writer.i, count=BYTES)


def _generate(machine):
    machine.guard_replacing()
    machine.count_attempt()
    draw(machine, SEED)
    with machine.hashing() as message:
        machine.recall(SEED, message)
    machine.send(machine.writer.start, machine.word_address(machine.command.public_key))
    machine.save(machine.hasher.bytes, PUBLIC_KEY, machine.writer.i)
    machine.remember("has_key")


def _load(machine):
    machine.guard_replacing()
    machine.open_input(machine.command.input, 2 * BYTES)
    machine.save(machine.reader.bytes, machine.secret_key)
    machine.remember("has_key")
