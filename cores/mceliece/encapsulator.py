"""Encapsulation alone, on three byte streams, for the smallest FPGAs."""

import itertools
from collections.abc import Generator
from contextlib import contextmanager

from amaranth import Module, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.streams import Queue, Unpack, fires, fork, forward, gate, increment
from litepqc.cores.common.wipe import Wiped
from litepqc.cores.hashes.shake import Shake256
from litepqc.cores.mceliece.niederreiter.encryptor import Encryptor
from litepqc.cores.mceliece.niederreiter.error_vector import ErrorVector
from litepqc.cores.mceliece.niederreiter.fixed_weight import FixedWeight
from litepqc.cores.mceliece.params import HASH_BYTES, ParameterSet
from litepqc.cores.mceliece.prefixes import Prefix


class Encapsulator(wiring.Component):
    """Encapsulates to a public key that streams through, and needs no memory outside itself.

    It takes a byte of the key in every cycle, and hashes e meanwhile. The last hash then needs
    42,120 cycles for each 136 bytes that are left. It wipes itself after reset and after each use,
    in about q cycles. Only the count of draws makes its time vary.

    Ports:
        random: Secret random bytes. It takes whole draws, until one is accepted.
        public: The public key, in the standard's bytes.
        o: The ciphertext, and after a good verdict the shared secret.
        verdict: After the ciphertext, whether the key's padding bits were all zero.
    """

    random: stream.Interface
    public: stream.Interface
    o: stream.Interface
    verdict: stream.Interface

    def __init__(self, params: ParameterSet) -> None:
        self.params, code, octets = params, params.code, stream.Signature(8)
        verdict = Out(stream.Signature(1))
        self.longest_pause = (code.error_bytes // 136 + 2) * 42_120 + code.q
        super().__init__(
            {"random": In(octets), "public": In(octets), "o": Out(octets), "verdict": verdict}
        )

    def elaborate(self, platform: object) -> Module:
        m, done = Module(), Signal()
        m.submodules.work = work = Wiped(self._work(done))
        with m.If(done):
            m.d.sync += work.use.eq(0)
        with m.Elif(work.clean):
            m.d.sync += work.use.eq(1)
        return m

    def _work(self, done: Signal) -> Module:
        m, code = Module(), self.params.code
        m.submodules.sampler = sampler = FixedWeight(code)
        m.submodules.encryptor = encryptor = Encryptor(code, 8)
        m.submodules.error = error = ErrorVector(code)
        m.submodules.syndrome = syndrome = Queue(8, code.syndrome_bytes)
        m.submodules.shake = shake = Shake256(tiny=True)
        m.submodules.digest = digest = Unpack(8, 4)
        m.d.comb += sampler.verdict.ready.eq(1)
        fork(m, sampler.o, [encryptor.error, error.i])
        forward(m, self.public, encryptor.public)
        forward(m, encryptor.o, syndrome.i)
        forward(m, shake.o, digest.i)

        message, moved = shake.i, Signal(range(max(code.error_bytes, HASH_BYTES)))
        numbers = itertools.count()

        @contextmanager
        def step(until: Value | int, times: int = 1) -> Generator[None]:
            """A state that gives way to the next, once `until` has been high so many `times`."""
            with m.State(str(number := next(numbers))):
                yield
                with m.If(until), m.If(increment(m, moved, times)):
                    m.next = str(number + 1)

        def begin_hash(prefix: Prefix) -> None:
            with step(fires(message)):
                m.d.comb += [message.valid.eq(1), message.payload.eq(prefix)]
            with step(error.read.ready):
                m.d.comb += error.read.valid.eq(1)
            with step(fires(message), code.error_bytes):
                forward(m, error.o, message)

        def emit(source: stream.Interface, length: int) -> None:
            with step(fires(source), length):
                fork(m, source, [message, self.o])

        def end_hash() -> None:
            with step(fires(message)):
                m.d.comb += [message.valid.eq(1), message.payload.end.eq(1)]

        with m.FSM():
            with step(1):  # It is held here while it is wiped.
                pass
            with step(sampler.o.valid):
                gate(m, self.random, sampler.i, ~sampler.o.valid)
            confirmation = Queue(8, HASH_BYTES) if self.params.confirm else None
            if confirmation:
                m.submodules.confirmation = confirmation
                begin_hash(Prefix.CONFIRMATION)
                end_hash()
                with step(fires(digest.o), HASH_BYTES):
                    forward(m, digest.o, confirmation.i)
                with step(1):
                    m.d.comb += shake.restart.eq(1)
            begin_hash(Prefix.SESSION)
            emit(syndrome.o, code.syndrome_bytes)
            if confirmation:
                emit(confirmation.o, HASH_BYTES)
            end_hash()
            with step(self.verdict.ready & ~encryptor.bad_padding):
                m.d.comb += [
                    self.verdict.valid.eq(1),
                    self.verdict.payload.eq(~encryptor.bad_padding),
                ]
                with m.If(self.verdict.ready & encryptor.bad_padding):
                    m.next = "DONE"
            with step(fires(digest.o), HASH_BYTES):
                forward(m, digest.o, self.o)
            with m.State(str(next(numbers))):
                m.next = "DONE"
            with m.State("DONE"):
                m.d.comb += done.eq(1)
        return m
