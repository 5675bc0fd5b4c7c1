"""From a ciphertext to the two shares of its secret."""

from collections.abc import Generator
from contextlib import contextmanager

from amaranth import Const, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.profiling import show
from litepqc.cores.common.streams import delayed, fires, forward, increment
from litepqc.cores.common.streams import gate as gated
from litepqc.cores.engine.program import Program
from litepqc.cores.masking.gates import counter, gate, is_zero, select, zero_latency
from litepqc.cores.masking.rams import KeyRam, SharedRam
from litepqc.cores.masking.shake import FRESH_BITS, MaskedShake256
from litepqc.cores.masking.shares import Masks, Shared
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.masked.decoder import MaskedDecoder
from litepqc.cores.mceliece.masked.timing import BYTE_CYCLES
from litepqc.cores.mceliece.params import HASH_BYTES, Code
from litepqc.cores.mceliece.prefixes import Prefix

_OWN_MASKS = 42
_COUNT_BITS = HASH_BYTES.bit_length()
_SETTLING = 6
"""The times of so many bytes outlast the gates from a confirmation's last byte to the verdict."""


class MaskedDecapsulator(wiring.Component):
    """A `MaskedDecoder`, a masked hash, and the choice between e and s that lies between them.

    The hash begins only after the decoder's verdict, so the two can use the same fresh bits. Like
    the decoder's key, s enters unmasked, persists, and is shared anew whenever it is read.

    Ports:
        key: That of the decoder.
        rejection: The bytes of s. It and `key` come between two resets that have no job.
        confirm: Whether the ciphertext is of a `pc` form.
        i: The ciphertext, twice over. There is one job between two resets.
        fresh: Random bits, new in every cycle of a job.
        o: For each share in turn, that of the shared secret. The other's payload is then zero.
        damaged: A pulse, before the secret, if the key or s is not as it was entered.
        activity: For a profiler.
    """

    key: stream.Interface
    rejection: stream.Interface
    confirm: Signal
    i: stream.Interface
    fresh: Signal
    o: list[stream.Interface]
    damaged: Signal
    activity: Signal

    def __init__(self, code: Code, lanes: int) -> None:
        self.code, self._decoder = code, MaskedDecoder(code, lanes)
        octets = stream.Signature(8)
        super().__init__(
            {
                "key": In(stream.Signature(code.m)),
                "rejection": In(octets),
                "confirm": In(1),
                "i": In(octets),
                "fresh": In(max(len(self._decoder.fresh), FRESH_BITS + _OWN_MASKS)),
                "o": Out(octets).array(2),
                "damaged": Out(1),
                "activity": Out(Activity),
            }
        )

    def elaborate(self, platform: object) -> Module:
        self._m = m = Module()
        m.submodules.decoder = decoder = self._decoder
        m.submodules.shake = self._shake = shake = MaskedShake256()
        m.d.comb += [decoder.fresh.eq(self.fresh), shake.fresh.eq(self.fresh)]
        self._masks, self._program = Masks(self.fresh[FRESH_BITS:]), Program(m)
        program, size = self._program, self.code.error_bytes
        self._index, self._tick = Signal(range(max(size + 1, HASH_BYTES))), Signal(2)
        forward(m, self.key, decoder.key)

        takes_error, hashing = Shared.signal(1, "takes_error"), Signal()
        self._s, error = self._take_rejection(), self._take_error()
        self._chosen = select(m, self._masks, takes_error, error.data, self._s.data)
        self._new_s = self._s.data.refreshed(self._masks.take(8))
        m.d.comb += self.damaged.eq(decoder.damaged | self._s.damaged)

        gated(m, self.i, decoder.i, program.wait(decoder.verdict.valid))
        program.assign(*takes_error.eq(Shared.public(Const(1))), hashing.eq(1))
        with program.when(self.confirm):
            confirmed = self._check_confirmation()
        accepted = gate(m, self._masks, Shared(decoder.verdict.payload), confirmed)
        program.assign(*takes_error.eq(accepted))
        with self._hashing(takes_error):  # That is Prefix.SESSION, or else Prefix.REJECTED.
            self._absorb_ciphertext(self.code.syndrome_bytes)
            with program.when(self.confirm):
                self._absorb_ciphertext(HASH_BYTES)
        self._give_secret()
        program.assign(hashing.eq(0))

        decoding = Signal(Activity)
        with m.If(~decoder.verdict.valid):
            m.d.comb += decoding.eq(decoder.activity)
        show(m, self.activity, {Activity.HASH: hashing}, decoding)
        return m

    def _take_rejection(self) -> KeyRam:
        m, size = self._m, self.code.error_bytes
        s, place = KeyRam(m, "rejection", 8, size), Signal(range(size))
        m.d.comb += [self.rejection.ready.eq(1), s.address.eq(self._index)]
        s.load(self.rejection.valid, place, self.rejection.payload)
        with m.If(self.rejection.valid):
            increment(m, place, size)
        return s

    def _take_error(self) -> SharedRam:
        m, bits, size = self._m, self._decoder.o, self.code.error_bytes
        error, byte = SharedRam(m, "error", 8, size + 1), Shared.signal(8, "byte")
        position = Signal(range(8 * size))
        m.d.comb += error.address.eq(self._index)
        with m.If(bits.valid):
            m.d.sync += [*byte.eq(byte[1:].then(Shared(bits.payload))), position.eq(position + 1)]
        filled = delayed(m, position[3:])
        with m.If(delayed(m, bits.valid & position[:3].all(), reset=True)):
            error.write(filled, byte)
        return error

    def _each_byte(self, count: int, moves: Value) -> Value:
        """A step in which `_index` counts. Returns when what was read there has passed a gate.

        From then on, the index waits for a cycle in which the byte `moves`.
        """
        m, done = self._m, Signal()
        running = self._program.wait(done)
        settled = running & (self._tick == BYTE_CYCLES - 1)
        with m.If(running & ~settled):
            m.d.sync += self._tick.eq(self._tick + 1)
        with m.If(settled & moves):
            m.d.sync += self._tick.eq(0)
            m.d.comb += done.eq(increment(m, self._index, count))
        return settled

    def _offer(self, byte: Shared, valid: Value | int = 1) -> None:
        message = self._shake.i
        self._m.d.comb += [message.valid.eq(valid), *Shared(message.payload.data).eq(byte)]

    @contextmanager
    def _hashing(self, prefix: Shared) -> Generator[None]:
        """Hashes the `prefix`, then e or s, and then all that the steps inside offer."""
        m, program, message, size = self._m, self._program, self._shake.i, self.code.error_bytes
        program.pulse(self._shake.restart)
        with m.If(program.wait(message.ready)):
            self._offer(prefix)
        # The byte after s is its sum, which is only written back.
        with m.If(self._each_byte(size + 1, message.ready)):
            self._offer(self._chosen, self._index != size)
            with m.If(message.ready):
                self._s.write(self._index, self._new_s)
        program.pulse(self._s.check)
        yield
        with m.If(program.wait(message.ready)):
            m.d.comb += [message.valid.eq(1), message.payload.end.eq(1)]

    def _absorb_ciphertext(self, count: int) -> None:
        m, message = self._m, self._shake.i
        with m.If(self._each_byte(count, fires(message))):
            self._offer(Shared.public(self.i.payload), self.i.valid)
            m.d.comb += self.i.ready.eq(message.ready)

    def _check_confirmation(self) -> Shared:
        """Returns whether no byte has differed from Hash(2 ‖ e), which holds if this is skipped.

        If decoding failed, the standard hashes s here. The answer is a rejection either way.
        """
        m, masks, ours, theirs = self._m, self._masks, self._shake.o, self.i
        with self._hashing(Shared.public(Const(Prefix.CONFIRMATION, 8))):
            pass
        both = ours.valid & theirs.valid
        comparing = self._each_byte(HASH_BYTES, both) & both
        with m.If(comparing):
            m.d.comb += [ours.ready.eq(1), theirs.ready.eq(1)]
        self._each_byte(_SETTLING, Const(1))
        difference = (Shared(ours.payload) ^ theirs.payload).when(comparing)
        differs = ~is_zero(m, masks, difference.registered(m, "difference"))
        differs = differs.when(delayed(m, comparing, 1 + zero_latency(8), reset=True))
        return is_zero(m, masks, counter(m, masks, _COUNT_BITS, differs.registered(m, "differs")))

    def _give_secret(self) -> None:
        m, squeezed = self._m, self._shake.o
        secret = SharedRam(m, "secret", 8, HASH_BYTES)
        m.d.comb += secret.address.eq(self._index)
        with m.If(self._each_byte(HASH_BYTES, squeezed.valid) & squeezed.valid):
            m.d.comb += squeezed.ready.eq(1)
            secret.write(self._index, Shared(squeezed.payload))
        for port, share in zip(self.o, secret.data.shares, strict=True):
            offered = self._each_byte(HASH_BYTES, port.ready)
            m.d.comb += [port.valid.eq(offered), port.payload.eq(Mux(offered, share, 0))]
