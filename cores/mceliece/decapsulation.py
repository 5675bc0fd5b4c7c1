"""Decapsulation: the shared secret Hash(1 ‖ e ‖ C), or Hash(0 ‖ s ‖ C) if C is rejected."""

from amaranth import Cat, Mux, Signal, Value
from amaranth.lib import stream, wiring

from litepqc.cores.common.streams import every, fires, forward, join
from litepqc.cores.mceliece.interface import Status
from litepqc.cores.mceliece.machine import KemMachine
from litepqc.cores.mceliece.niederreiter.decryptor import Decryptor
from litepqc.cores.mceliece.params import HASH_BYTES
from litepqc.cores.mceliece.prefixes import Prefix


class Decapsulation:
    """Adds a `Decryptor` to `machine`.

    Whether C is accepted is a secret. It chooses between bytes, and no step or handshake depends
    on it. It takes both `votes`, each of which has checks of its own behind it. A vote waits for
    its checks to pass, so a fault that skips one rejects.
    """

    def __init__(self, machine: KemMachine) -> None:
        self.machine, code = machine, machine.code
        self.unit = machine.add("decryptor", Decryptor(code, machine.profile))
        wiring.connect(machine.m, self.unit.decoding, machine.key.decoding)
        self.votes = Signal(2)

        # Takes the bytes that only need looking at.
        self.inspected = stream.Signature(8).create()
        machine.m.d.comb += self.inspected.ready.eq(1)

    def decapsulate(self) -> None:
        machine, command, size = self.machine, self.machine.command, self.machine.ciphertext_bytes()
        machine.refuse(Status.NO_KEY, when=~machine.flags.has_key)
        plain = Signal()
        with machine.step():
            machine.m.d.sync += plain.eq(~command.confirm)
        machine.wake(self.unit, machine.key, machine.error)
        decoded = self._decode()
        machine.wipe(self.unit, machine.key)
        for k, confirm in enumerate((command.confirm, ~plain)):
            with machine.when(confirm):
                confirmed = self._check_confirmation(with_checksum=k == 0)
            machine.m.d.sync += self.votes[k].eq(decoded[k] & (confirmed | ~confirm))

        accepted = self.votes.all()
        machine.open_input(command.input, size)
        with machine.hashing(Mux(accepted, Prefix.SESSION, Prefix.REJECTED)) as message:
            self._recall_error_or_rejection(accepted, message)
            machine.wipe(machine.error)
            machine.copy(machine.reader.bytes, message, count=size)
        machine.give_secret(machine.hasher.bytes)

    def decrypt(self) -> None:
        """The status and e each need the verdict, so a fault that skips a step gives neither."""
        machine, status, e = self.machine, self.machine.job.status, self.machine.error.o
        machine.assign(status.eq(Status.NOT_DECODED))
        machine.refuse(Status.NO_KEY, when=~machine.flags.has_key)
        machine.refuse(Status.LOCKED, when=machine.flags.locked)
        machine.wake(self.unit, machine.key, machine.error)
        accepted = self._decode().all()
        machine.wipe(self.unit, machine.key)
        with machine.when(accepted):
            machine.open_output()
            machine.send(machine.error.read)
            shown = join(machine.m, [e], Mux(accepted, e.payload, 0))
            machine.copy(shown, machine.writer.i, count=machine.code.error_bytes)
            with machine.step(), machine.m.If(accepted):
                machine.m.d.sync += status.eq(Status.OK)

    def _decode(self) -> Value:
        """Returns two bits, each of which says that the error was found."""
        machine, m, code, unit = self.machine, self.machine.m, self.machine.code, self.unit
        for _ in range(2):
            self._read_syndrome(unit.i)
            if code.mt % 8:
                padded = machine.ends_in_padding(unit.i)
                machine.refuse(Status.BAD_PADDING, when=padded)

        running = machine.wait(every(m, unit.o, code.t))
        with m.If(running):
            forward(m, unit.o, machine.error.i)
        verdict, decoded = machine.receive(unit.verdict), Signal(2)
        machine.assign(decoded.eq(Cat(~verdict.failed, verdict.passed)))
        return decoded

    def _read_syndrome(self, sink: stream.Interface, spare: int = 0) -> None:
        """Gives `sink` the first part of C, and leaves `spare` more bytes in the reader."""
        machine, size = self.machine, self.machine.code.syndrome_bytes
        # A flipped pointer in the reader's queue would shift every later reading alike.
        machine.wipe(machine.reader)
        machine.wake(machine.reader)
        machine.open_input(machine.command.input, size + spare)
        machine.copy(machine.reader.bytes, sink, count=size)

    def _check_confirmation(self, *, with_checksum: bool) -> Value:
        """Returns whether the ciphertext has been found to end with Hash(2 ‖ e).

        If decoding failed, the standard hashes s here. The answer is a rejection either way. Both
        votes hash the same copy of e, so one of them also checks that `with_checksum`.
        """
        machine, m = self.machine, self.machine.m
        recalled, altered = self._checksum() if with_checksum else (self.inspected, 0)
        self._read_syndrome(self.inspected, HASH_BYTES)
        with machine.hashing(Prefix.CONFIRMATION) as message:
            machine.recall_error(message, recalled)
        ours, theirs = machine.hasher.bytes, machine.reader.bytes
        differences = stream.Signature(8).create()
        m.d.comb += differences.ready.eq(1)
        differs, complete = Signal(), Signal()
        m.d.sync += [
            differs.eq(differs | differences.valid & differences.payload.any()),
            complete.eq(complete | every(m, differences, HASH_BYTES)),
        ]
        compared = join(m, [ours, theirs], ours.payload ^ theirs.payload)
        machine.copy(compared, differences, count=HASH_BYTES)
        return complete & ~(differs | altered)

    def _checksum(self) -> tuple[stream.Interface, Value]:
        """A sink for e's bytes, and whether their ones are then other than the decoder's positions.

        It compares the parity of their number, and their XOR. That shows any flipped or moved bit.
        """
        m, code, stored = self.machine.m, self.machine.code, self.machine.error.i
        recalled = stream.Signature(8).create()
        m.d.comb += recalled.ready.eq(1)
        checksum, index = Signal(1 + code.m), Signal(range(code.error_bytes))
        with m.If(fires(stored)):
            m.d.sync += checksum.eq(checksum ^ Cat(1, stored.payload))
        with m.Elif(recalled.valid):
            odd, *low = ((recalled.payload & mask).xor() for mask in (0xFF, 0xAA, 0xCC, 0xF0))
            m.d.sync += checksum.eq(checksum ^ Cat(odd, *low, Mux(odd, index, 0)))
            m.d.sync += index.eq(index + 1)
        return recalled, checksum.any()

    def _recall_error_or_rejection(self, accepted: Value, sink: stream.Interface) -> None:
        """Reads both e and s, and gives `sink` one of them."""
        machine, place = self.machine, self.machine.code.secret_key_fields["rejection"]
        e, s = machine.error.o, machine.store.o
        machine.send(machine.error.read)
        machine.send(machine.store.seek, address=place.start, read=1)
        chosen = join(machine.m, [e, s], Mux(accepted, e.payload, s.payload))
        machine.copy(chosen, sink, count=len(place))
