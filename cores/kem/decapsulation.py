"""Decapsulation: the shared secret Hash(1 ‖ e ‖ C), or Hash(0 ‖ s ‖ C) if C is rejected."""

from amaranth import Mux, Signal
from amaranth.lib import stream, wiring

from litepqc.cores.kem.hasher import Prefix
from litepqc.cores.kem.interface import Status
from litepqc.cores.kem.machine import Machine
from litepqc.cores.niederreiter.decryptor import Decryptor
from litepqc.cores.params import HASH_BYTES
from litepqc.cores.streams import every, fires, forward, join


class Decapsulation:
    """Adds a `Decryptor` to `machine`.

    `accepted` is a secret. It chooses between bytes, and no step or handshake depends on it.
    """

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        machine.m.submodules.decryptor = self.unit = Decryptor(machine.code, machine.profile)
        wiring.connect(machine.m, self.unit.decoding, machine.key.decoding)
        self.accepted = Signal()

    def decapsulate(self) -> None:
        machine, command, code = self.machine, self.machine.command, self.machine.code
        size = Mux(command.confirm, code.syndrome_bytes + HASH_BYTES, code.syndrome_bytes)
        machine.refuse(Status.NO_KEY, when=~machine.has_key)
        machine.open_input(command.input, size)
        self._decode()
        with machine.when(command.confirm):
            self._check_confirmation()

        machine.open_input(command.input, size)
        with machine.hashing(Mux(self.accepted, Prefix.SESSION, Prefix.REJECTED)) as message:
            self._recall_error_or_rejection(message)
            machine.copy(machine.reader.bytes, message, count=size)
        machine.open_output()
        machine.copy(machine.hasher.bytes, machine.writer.i, count=HASH_BYTES)

    def _decode(self) -> None:
        machine, m, code, unit = self.machine, self.machine.m, self.machine.code, self.unit
        machine.copy(machine.reader.bytes, unit.i, count=code.syndrome_bytes)
        running = machine.wait(every(m, unit.o, code.t))
        with m.If(running):
            forward(m, unit.o, machine.error.i)
        decoded = machine.receive(unit.verdict)
        with machine.step():
            m.d.sync += self.accepted.eq(decoded)

        if code.mt % 8:
            padded = Signal()
            with m.If(fires(unit.i)):
                m.d.sync += padded.eq(unit.i.payload[code.mt % 8 :].any())
            machine.refuse(Status.BAD_PADDING, when=padded)

    def _check_confirmation(self) -> None:
        """Rejects unless the ciphertext ends with Hash(2 ‖ e).

        If decoding failed, the standard hashes s here. The answer is a rejection either way.
        """
        machine, m = self.machine, self.machine.m
        with machine.hashing(Prefix.CONFIRMATION) as message:
            machine.recall_error(message)
        ours, theirs = machine.hasher.bytes, machine.reader.bytes
        differences = stream.Signature(8).create()
        m.d.comb += differences.ready.eq(1)
        with m.If(differences.valid & differences.payload.any()):
            m.d.sync += self.accepted.eq(0)
        compared = join(m, [ours, theirs], ours.payload ^ theirs.payload)
        machine.copy(compared, differences, count=HASH_BYTES)

    def _recall_error_or_rejection(self, sink: stream.Interface) -> None:
        """Reads both e and s, and gives `sink` one of them."""
        machine, place = self.machine, self.machine.code.secret_key_fields["rejection"]
        e, s = machine.error.o, machine.store.o
        machine.send(machine.error.read)
        machine.send(machine.store.seek, address=place.start, read=1)
        chosen = join(machine.m, [e, s], Mux(self.accepted, e.payload, s.payload))
        machine.copy(chosen, sink, count=len(place))
