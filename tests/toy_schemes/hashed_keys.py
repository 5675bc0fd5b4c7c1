"""What both toys share. A secret key is a seed, and then the public key, which is its hash."""

from dataclasses import dataclass
from hashlib import shake_256

from amaranth.lib import data, enum

from litepqc.cores.engine import generator
from litepqc.cores.engine.buffers import Extent
from litepqc.cores.engine.contract import Contract, Window
from litepqc.cores.engine.hasher import Hasher
from litepqc.cores.engine.machine import Machine
from litepqc.cores.engine.shell import Routine, Shell
from litepqc.cores.scheme import Buffers

BYTES = 32
"""Of a seed, of a public key, and of every other value."""
SEED, PUBLIC_KEY = range(BYTES), range(BYTES, 2 * BYTES)
"""Their places in the engine's store."""
ONE_VALUE = Extent(BYTES)
BUFFERS = Buffers(scratch_bytes=2048, row_bytes=BYTES, row_stride=BYTES)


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
    fields = {"operation": operation, **dict.fromkeys([*flags, "supplied"], 1)}
    command = data.StructLayout(
        fields | {"public_key": 32, "input": 32, "output": 32, "length": 16}
    )
    result = data.StructLayout({"status": status, "attempts": 16, "cycles": 32})
    return Contract(command, result, Activity, memory.window, dict.fromkeys(operation, 2**20))


class HashedKeys(Shell):
    """An engine that can make, load, export and lock such a key."""

    def machine_for(self, job):
        hasher = Hasher(0, serial=False)
        return Machine(self.contract, job, hasher, key_bytes=2 * BYTES, spare_bytes=BYTES, ports=0)

    def routines(self, machine):
        operation, secret_key = self.contract.operation, Extent(2 * BYTES)
        machine.m.d.comb += self.activity.eq(machine.hasher.busy)
        seed = Extent(BYTES, machine.command.supplied)
        return {
            operation.KEYGEN: Routine(
                lambda: _generate(machine), {"public_key": ONE_VALUE, "input": seed}
            ),
            operation.LOAD_KEY: Routine(lambda: _load(machine), {"input": secret_key}),
            operation.EXPORT_KEY: Routine(machine.export_key, {"output": secret_key}),
            operation.LOCK: Routine(lambda: machine.remember("locked")),
            operation.RANDOM: Routine(
                lambda: generator.give(machine, BYTES), {"output": ONE_VALUE}
            ),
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
