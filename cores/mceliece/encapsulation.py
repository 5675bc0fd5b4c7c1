"""Encapsulation: a random error e, its syndrome C, and the shared secret Hash(1 ‖ e ‖ C)."""

from typing import cast

from amaranth import Signal
from amaranth.lib import stream, wiring
from amaranth.lib.fifo import SyncFIFO

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.common.profiling import show
from litepqc.cores.common.streams import every, fork, forward, gate
from litepqc.cores.engine import generator
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.interface import Status
from litepqc.cores.mceliece.machine import KemMachine
from litepqc.cores.mceliece.niederreiter.encryptor import Encryptor
from litepqc.cores.mceliece.niederreiter.error_positions import ErrorPositions
from litepqc.cores.mceliece.niederreiter.fixed_weight import FixedWeight
from litepqc.cores.mceliece.params import HASH_BYTES
from litepqc.cores.mceliece.prefixes import Prefix


class Encapsulation:
    """Adds a `FixedWeight` and an `Encryptor` to `machine`.

    The public key streams through while e is hashed, and a FIFO holds the first bytes of C.
    """

    def __init__(self, machine: KemMachine) -> None:
        self.machine = machine
        m, code = machine.m, machine.code
        self.sampler = machine.add("sampler", FixedWeight(code))
        self.encryptor = machine.add("encryptor", Encryptor(code, machine.profile.port_width))
        self.fifo = fifo = machine.add("syndrome", SyncFIFO(width=8, depth=32))
        wiring.connect(m, self.encryptor.o, cast(stream.Interface, fifo.w_stream))
        self.syndrome = cast(stream.Interface, fifo.r_stream)
        self._flowing = Signal(name="flowing")
        self.activity = Signal(Activity)
        stages = {
            Activity.SAMPLE: self.sampler.busy,
            Activity.PUBLIC_KEY: self.encryptor.public.ready,
        }
        show(m, self.activity, stages)

    def encapsulate(self) -> None:
        machine, command, code = self.machine, self.machine.command, self.machine.code
        hasher, output = machine.hasher, machine.writer.i
        machine.wake(self.sampler, self.encryptor, self.fifo, machine.error)
        self._draw_error()
        machine.wipe(self.sampler)
        self._begin_encryption()
        self._connect_public_key()
        machine.open_output()

        with machine.when(command.confirm):
            with machine.hashing(Prefix.CONFIRMATION) as message:
                machine.recall_error(message)
            machine.save(hasher.bytes, machine.saved_hash)

        with machine.hashing(Prefix.SESSION) as message:
            machine.recall_error(message)
            machine.wipe(machine.error)
            machine.copy(self.syndrome, message, output, count=code.syndrome_bytes)
            with machine.when(command.confirm):
                with machine.when(~self.encryptor.bad_padding):
                    machine.recall(machine.saved_hash, message, output)
                machine.save(machine.zeros, machine.saved_hash)
            machine.refuse(Status.BAD_PADDING, when=self.encryptor.bad_padding)
            machine.wipe(self.encryptor, self.fifo)
        machine.copy(hasher.bytes, output, count=HASH_BYTES)

    def encrypt(self) -> None:
        """Its steps must come after those of `encapsulate`, which connects the encryptor."""
        machine, m, code = self.machine, self.machine.m, self.machine.code
        positions = machine.add("positions", ErrorPositions(code))
        machine.wake(positions, self.encryptor, self.fifo)
        machine.open_input(machine.command.input, code.error_bytes)
        machine.copy(machine.reader.bytes, positions.i, count=code.error_bytes)
        machine.refuse(Status.BAD_WEIGHT, when=~machine.receive(positions.verdict))
        running = machine.wait(every(m, positions.o, code.t))
        with m.If(running):
            forward(m, positions.o, self.encryptor.error)
        machine.wipe(positions)
        self._begin_encryption()
        machine.open_output()
        machine.copy(self.syndrome, machine.writer.i, count=code.syndrome_bytes)
        machine.refuse(Status.BAD_PADDING, when=self.encryptor.bad_padding)

    def _draw_error(self) -> None:
        """Draws until one is accepted, and gives its positions to the encryptor and the vector."""
        machine, command, code = self.machine, self.machine.command, self.machine.code
        m, sampler = machine.m, self.sampler
        unused = Signal(range(-code.draw_bytes, 2 ** len(command.length)))
        with machine.when(command.supplied):
            machine.open_input(command.input, command.length)
            with machine.step():
                m.d.sync += unused.eq(command.length)
        with machine.when(~command.supplied):
            generator.draw(machine)

        with machine.loop() as draws:
            with machine.when(command.supplied):
                with machine.step():
                    m.d.sync += unused.eq(unused - code.draw_bytes)
                machine.refuse(Status.RANDOM_EXHAUSTED, when=unused[-1])
                machine.copy(machine.reader.bytes, sampler.i, count=code.draw_bytes)
            with machine.when(~command.supplied):
                machine.copy(machine.hasher.bytes, sampler.i, count=code.draw_bytes)
            machine.count_attempt()
            machine.leave(draws, when=machine.receive(sampler.verdict))

        running = machine.wait(every(m, sampler.o, code.t))
        with m.If(running):
            fork(m, sampler.o, [self.encryptor.error, machine.error.i])

    def _begin_encryption(self) -> None:
        """Has the public key flow to the encryptor, beside the steps that follow."""
        machine = self.machine
        machine.open_input(machine.command.public_key, machine.memory.public_key_bytes)
        with machine.step():
            machine.m.d.sync += self._flowing.eq(1)

    def _connect_public_key(self) -> None:
        machine, m, memory = self.machine, self.machine.m, self.machine.memory
        words, public, flowing = machine.reader.words, self.encryptor.public, self._flowing
        between_rows = Signal()  # The next word only fills out a row's stride.
        gate(m, words, public, flowing & ~between_rows)
        row_words = ceil_div(machine.code.row_bytes, memory.word_bytes)
        if row_words * memory.word_bytes < memory.row_stride:
            with m.If(every(m, public, row_words)):
                m.d.sync += between_rows.eq(1)
            with m.Elif(between_rows & words.valid):
                m.d.comb += words.ready.eq(1)
                m.d.sync += between_rows.eq(0)
        with m.If(machine.reader.start.valid):  # It withdraws any word that is still to come.
            m.d.sync += [flowing.eq(0), between_rows.eq(0)]
