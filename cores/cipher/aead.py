"""Seals and opens messages with ChaCha20-Poly1305."""

from amaranth import Array, Cat, Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.cipher import chacha20, poly1305
from litepqc.cores.common.streams import Buffer, fires, forward, gate, increment

LENGTH_BITS = 16
TAG_WORDS = poly1305.BLOCK_WORDS

JOB = data.StructLayout(
    {
        "key": chacha20.KEY_BITS,
        "nonce": chacha20.NONCE_BITS,
        "associated_bytes": LENGTH_BITS,
        "message_bytes": LENGTH_BITS,
        "opening": 1,
    }
)


class ChaCha20Poly1305(wiring.Component):
    """The authenticated cipher of RFC 8439. It takes 7 cycles for 16 bytes, and about 100 more.

    The time depends only on the lengths. Bytes go four to a word, the first lowest. Whatever is
    made from the key is cleared after each job. Never seal twice with one key and nonce.

    Ports:
        start: The `key`, the `nonce`, the numbers of `associated_bytes` and `message_bytes`, and
            whether it is `opening` or sealing. It is taken at the job's end, and not copied.
        i: The associated data, the message, and in opening the tag. Each begins a new word, and
            spare bytes are ignored.
        o: The message, encrypted or decrypted, with spare bytes of zero. A seal's tag follows.
        verdict: After opening, whether the tag is right. **Use no word of `o` until it is.**
    """

    start: stream.Interface
    i: stream.Interface
    o: stream.Interface
    verdict: stream.Interface

    def __init__(self) -> None:
        words = stream.Signature(32)
        super().__init__(
            {
                "start": In(stream.Signature(JOB)),
                "i": In(words),
                "o": Out(words),
                "verdict": Out(stream.Signature(1)),
            }
        )
        self._cipher = chacha20.ChaCha20(blocks=1 + 2**LENGTH_BITS // (4 * chacha20.BLOCK_WORDS))
        self._mac = poly1305.Poly1305()
        self._summed, self._given = Buffer(self._mac.i.payload.shape()), Buffer(32)
        self._index = Signal(range(chacha20.BLOCK_WORDS), name="index")  # Of the word in a block.
        self._left = Signal(LENGTH_BITS, name="left")  # Bytes of this part.
        self._kept = Signal(4, name="kept")  # Whether each byte of the next word is among them.

    def elaborate(self, platform: object) -> Module:
        m, job, index = Module(), self.start.payload, self._index
        cipher, mac, summed, given = self._cipher, self._mac, self._summed, self._given
        idle, differs = Signal(init=1), Signal()
        for name, unit in {"cipher": cipher, "mac": mac, "summed": summed}.items():
            m.submodules[name] = ResetInserter(idle)(unit)
        m.submodules.given = given
        m.d.comb += [cipher.key.eq(job.key), cipher.nonce.eq(job.nonce)]
        forward(m, summed.o, mac.i)
        forward(m, given.o, self.o)

        with m.FSM():
            with m.State("IDLE"), m.If(self.start.valid):
                m.d.sync += [idle.eq(0), differs.eq(0), index.eq(0)]
                self._begin_part(m, job.associated_bytes)
                m.next = "KEY"

            with m.State("KEY"):  # The first half of block 0 is the tag's key.
                gate(m, cipher.o, mac.key, mac.key.ready)
                m.d.comb += cipher.o.ready.eq(1)
                with m.If(cipher.o.valid), m.If(increment(m, index, chacha20.BLOCK_WORDS)):
                    m.next = "ASSOCIATED"

            with m.State("ASSOCIATED"), m.If(self._take_part(m, encrypted=False)):
                self._begin_part(m, job.message_bytes)
                m.next = "MESSAGE"

            with m.State("MESSAGE"), m.If(self._take_part(m, encrypted=True)):
                m.next = "LENGTHS"

            with m.State("LENGTHS"):
                length = Array([job.associated_bytes, 0, job.message_bytes, 0])[index[:2]]
                m.d.comb += [summed.i.valid.eq(1), summed.i.payload.word.eq(length)]
                m.d.comb += summed.i.payload.last.eq(index[:2].all())
                with m.If(summed.i.ready), m.If(self._count_word(m)):
                    m.next = "TAG"

            with m.State("TAG"):
                with m.If(job.opening):
                    m.d.comb += [self.i.ready.eq(mac.o.valid), mac.o.ready.eq(self.i.valid)]
                with m.Else():
                    forward(m, mac.o, given.i)
                with m.If(fires(mac.o)):
                    m.d.sync += differs.eq(differs | (mac.o.payload != self.i.payload))
                    with m.If(self._count_word(m)):
                        m.d.sync += idle.eq(1)
                        m.next = "END"

            with m.State("END"):
                m.d.comb += [
                    self.verdict.valid.eq(job.opening),
                    self.verdict.payload.eq(job.opening & ~differs),
                    self.start.ready.eq(self.verdict.ready | ~job.opening),
                ]
                with m.If(self.start.ready):
                    m.next = "IDLE"
        return m

    def _begin_part(self, m: Module, size: Value) -> None:
        m.d.sync += [self._left.eq(size), self._kept.eq(Cat(size > k for k in range(4)))]

    def _count_word(self, m: Module) -> Value:
        """Returns whether it ends a block of Poly1305."""
        m.d.sync += self._index.eq(self._index + 1)
        return self._index[:2].all()

    def _take_part(self, m: Module, *, encrypted: bool) -> Value:
        """Sums its words, and then zeros to the end of a block. Returns when that is done."""
        keys, summed, given, kept = self._cipher.o, self._summed.i, self._given.i, self._kept
        mask, word = Cat(byte.replicate(8) for byte in kept), self.i.payload
        m.d.comb += self.i.ready.eq(kept[0] & summed.ready)
        if encrypted:
            with m.If(~keys.valid | ~given.ready):
                m.d.comb += self.i.ready.eq(0)
            m.d.comb += [keys.ready.eq(fires(self.i)), given.valid.eq(fires(self.i))]
            m.d.comb += given.payload.eq((word ^ keys.payload) & mask)
            word = Mux(self.start.payload.opening, word, word ^ keys.payload)

        padding = ~kept[0] & self._index[:2].any()
        m.d.comb += [summed.valid.eq(fires(self.i) | padding), summed.payload.word.eq(word & mask)]
        with m.If(fires(summed)):
            self._count_word(m)
        with m.If(fires(self.i)):
            m.d.sync += self._left.eq(self._left - 4)
            m.d.sync += kept.eq(Cat(self._left > 4 + k for k in range(4)))
        return ~kept[0] & ~padding
