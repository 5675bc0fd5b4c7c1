"""A session's keys and counters, around the one cipher that serves both directions."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.cipher.aead import TAG_WORDS, ChaCha20Poly1305
from litepqc.cores.cipher.chacha20 import KEY_BITS
from litepqc.cores.common.streams import fires
from litepqc.cores.network import frames
from litepqc.cores.network.frames import SIZE, WORD, Header
from litepqc.cores.network.sender import ENVELOPE

_KEY_WORDS = KEY_BITS // 32


class Tunnel(wiring.Component):
    """Opens the datagrams of one session, and seals its messages. A reset ends the session.

    A datagram counts only if its tag is right and its counter is above the last one that counted.
    Its sender is then the peer, to whom messages go. Opening and sealing take turns.

    Ports:
        key: The words of the key that opens, and then of the one that seals.
        keyed: High once it has both.
        datagrams: From a `Receiver` with the same `sealed_words`.
        opened: The words of a message. Either `commit` or `discard` follows.
        blocked: If this is high while `opened` waits, the message is discarded. So nothing that
            waits for a reply to be sealed can hold the cipher up.
        size: That of a message to seal. It is taken at the message's end.
        plain: Its words.
        envelope, sealed: For a `Sender`.
    """

    key: stream.Interface
    keyed: Signal
    datagrams: stream.Interface
    opened: stream.Interface
    commit: Signal
    discard: Signal
    blocked: Signal
    size: stream.Interface
    plain: stream.Interface
    envelope: stream.Interface
    sealed: stream.Interface

    def __init__(self, sealed_words: int) -> None:
        self.sealed_words, words = sealed_words, stream.Signature(32)
        super().__init__(
            {
                "key": In(words),
                "keyed": Out(1),
                "datagrams": In(stream.Signature(WORD)),
                "opened": Out(stream.Signature(WORD)),
                "commit": Out(1),
                "discard": Out(1),
                "blocked": In(1),
                "size": In(stream.Signature(SIZE)),
                "plain": In(words),
                "envelope": Out(stream.Signature(ENVELOPE)),
                "sealed": Out(words),
            }
        )
        self._cipher = ChaCha20Poly1305()
        self._swap = Signal(name="swap")

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.cipher = cipher = self._cipher
        start, job, envelope = cipher.start, cipher.start.payload, self.envelope.payload
        heard, sent = Signal.like(envelope.counter), Signal.like(envelope.counter)
        left, spoiled, restart = Signal(SIZE), Signal(), Signal()
        incoming = self.datagrams.payload.word
        bits, has_header = frames.gather_header(m, incoming, fires(self.datagrams), restart)
        header, words = frames.DATAGRAM(bits), Signal(SIZE)
        m.d.sync += words.eq(frames.words_after_header(header))
        self._hold_keys(m)
        with m.If(start.ready):
            m.d.sync += start.valid.eq(0)

        def begin(*, opening: bool, counter: Value, size: Value) -> None:
            m.d.comb += self._swap.eq(job.opening != opening)
            m.d.sync += [job.nonce.eq(counter), job.message_bytes.eq(size << 2), left.eq(size)]
            m.d.sync += [start.valid.eq(1), job.opening.eq(opening)]

        with m.FSM():
            with m.State("IDLE"), m.If(self.keyed):
                with m.If(self.size.valid & (job.opening | ~self.datagrams.valid)):
                    begin(opening=False, counter=sent, size=self.size.payload)
                    m.d.sync += [
                        sent.eq(sent + 1),
                        envelope.words.eq(self.size.payload + TAG_WORDS),
                    ]
                    m.next = "SEAL"
                with m.Elif(self.datagrams.valid):
                    m.next = "HEADER"

            with m.State("HEADER"):
                m.d.comb += self.datagrams.ready.eq(~has_header)
                with m.If(has_header):
                    kept = Mux(words < self.sealed_words, words, self.sealed_words)
                    begin(opening=True, counter=header.counter, size=kept - TAG_WORDS)
                    m.d.sync += spoiled.eq(header.counter <= heard)
                    m.next = "OPEN"

            with m.State("OPEN"):
                self._open(m, left, spoiled)
                with m.If(fires(cipher.verdict)):
                    counts = cipher.verdict.payload & ~spoiled
                    m.d.comb += [self.commit.eq(counts), self.discard.eq(~counts), restart.eq(1)]
                    with m.If(counts):
                        m.d.sync += heard.eq(header.counter)
                        m.d.sync += envelope.peer.eq(_sender_of(header))
                    m.next = "IDLE"

            with m.State("SEAL"):
                m.d.comb += [cipher.i.valid.eq(self.plain.valid), self.envelope.valid.eq(1)]
                m.d.comb += [
                    self.plain.ready.eq(cipher.i.ready),
                    cipher.o.ready.eq(self.sealed.ready),
                ]
                with m.If(self.envelope.ready):
                    m.d.comb += self.size.ready.eq(1)
                    m.next = "IDLE"

        m.d.comb += [
            cipher.i.payload.eq(Mux(job.opening, incoming, self.plain.payload)),
            self.opened.payload.word.eq(cipher.o.payload),
            self.sealed.valid.eq(cipher.o.valid & ~job.opening),
            self.sealed.payload.eq(cipher.o.payload),
            envelope.counter.eq(job.nonce),
        ]
        return m

    def _hold_keys(self, m: Module) -> None:
        """The two change places, so that no multiplexer stands before the cipher."""
        in_use, other = self._cipher.start.payload.key, Signal(KEY_BITS, name="other_key")
        known, moved = Signal(range(2 * _KEY_WORDS + 1)), Signal()
        halfway = (known == _KEY_WORDS) & ~moved
        m.d.comb += [self.keyed.eq(known[-1]), self.key.ready.eq(~self.keyed & ~halfway)]
        with m.If(halfway):
            m.d.sync += [moved.eq(1), self._cipher.start.payload.opening.eq(1)]
        with m.If(self._swap | halfway):
            m.d.sync += [in_use.eq(other), other.eq(in_use)]
        with m.Elif(fires(self.key)):
            m.d.sync += [other.eq(Cat(other[32:], self.key.payload)), known.eq(known + 1)]

    def _open(self, m: Module, left: Signal, spoiled: Signal) -> None:
        cipher, opened = self._cipher, self.opened
        m.d.comb += [
            cipher.i.valid.eq(self.datagrams.valid),
            self.datagrams.ready.eq(cipher.i.ready),
            opened.valid.eq(cipher.o.valid & ~spoiled),
            opened.payload.last.eq(left == 1),
            cipher.o.ready.eq(opened.ready | spoiled),
            cipher.verdict.ready.eq(left == 0),
        ]
        with m.If(fires(cipher.o)):
            m.d.sync += left.eq(left - 1)
        with m.If(opened.valid & ~opened.ready & self.blocked):
            m.d.sync += spoiled.eq(1)


def _sender_of(header: Header) -> Value:
    return Cat(header.from_mac, header.from_ip, header.from_port)
