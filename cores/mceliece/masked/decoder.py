"""Finds an error in two shares, with every address and every cycle public."""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.common.streams import delayed, increment
from litepqc.cores.engine.program import Program
from litepqc.cores.masking.gates import counter, gate, is_zero, select, zero_latency
from litepqc.cores.masking.shares import Masks, Shared, shared
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.field.gf import shift_in
from litepqc.cores.mceliece.masked import timing
from litepqc.cores.mceliece.masked.array import Array, Work
from litepqc.cores.mceliece.masked.words import Words
from litepqc.cores.mceliece.params import Code


class MaskedDecoder(wiring.Component):
    """All its products are on one array of `lanes` masked multipliers, in the order of positions.

    So it needs no FFT, no inverter and no permutation. Two words of positions take turns on the
    array, first for the syndromes and later for Horner's rule. Between those, Berlekamp-Massey runs
    without division. A recurrence of length t whose locator has t roots in the support is that of
    a binary error with this ciphertext, so nothing is encrypted again.

    The key's RAMs are persistent. The key enters them unmasked, and each job begins by sharing it
    anew. So only the first job after loading reads it unmasked, before it reads any ciphertext.

    Ports:
        key: α of all n positions, and then 1/g(α)² of the first mt.
        i: The bytes of a syndrome. There is one job between two resets, and it begins with them.
        fresh: Random bits, new in every cycle.
        o: Each bit of the error, and zeros up to a whole byte. They cannot be kept waiting.
        verdict: Whether that is the error of weight t which has this syndrome.
        damaged: A pulse, before the syndromes, if the key is not as it was entered.
        activity: For a profiler. While the key is shared anew, it is `TABLES`.
    """

    key: stream.Interface
    i: stream.Interface
    fresh: Signal
    o: stream.Interface
    verdict: stream.Interface
    damaged: Signal
    activity: Signal

    def __init__(self, code: Code, lanes: int) -> None:
        if lanes < 4 or lanes.bit_count() != 1:
            raise ValueError(f"the masked lanes must be a power of two from 4 up, not {lanes}")
        self.code, self.lanes, self._words = code, lanes, Words(code.field, lanes)
        self._batches, self._early_batches = (timing.batches(k, lanes) for k in (code.n, code.mt))
        self._length = ceil_div(code.t + 1, lanes)
        self._weight_bits, self._slack_bits = code.t.bit_length(), (2 * code.t).bit_length() + 1
        counted = self._weight_bits + self._slack_bits
        self.longest_pause = 2 * code.t * (4 * self._length + 24) + 4 * self._batches
        super().__init__(
            {
                "key": In(stream.Signature(code.m)),
                "i": In(stream.Signature(8)),
                "fresh": In(code.m * (lanes + 6) + 2 * counted - 4),
                "o": Out(stream.Signature(shared(1), always_ready=True)),
                "verdict": Out(stream.Signature(shared(1))),
                "damaged": Out(1),
                "activity": Out(Activity),
            }
        )

    def elaborate(self, platform: object) -> Module:
        self._m = m = Module()
        self._masks, self._program, t = Masks(self.fresh), Program(m), self.code.t
        key_words = timing.key_words(self.code, self.lanes)
        self._array = Array(
            m, self._masks, self._words, key_words=key_words, length=self._length, scalars=2 * t
        )
        self._tick = Signal(range(key_words + 4 * t + 2 * self.lanes + 32), name="tick")
        self._program.wait(self.i.valid & ~self._take_key())
        self._enter(Activity.TABLES)
        refreshing = self._ticks(key_words + timing.SHORTEST_PASS)
        with m.If(refreshing & (self._tick <= key_words)):
            self._do(Work.REFRESH, key_word=self._tick, bits=-1)
        self._program.pulse(self._array.key.check)
        m.d.comb += self.damaged.eq(self._array.key.damaged)
        self._enter(Activity.SYNDROMES)
        self._sum_syndromes()
        self._enter(Activity.LOCATOR)
        slack = self._find_locator()
        self._enter(Activity.ROOTS)
        weight = self._find_roots()
        self._ticks(zero_latency(self.code.m) + 2 * self._weight_bits + 2 * self.lanes + 12)
        accepted = is_zero(m, self._masks, (weight ^ t).then(slack))
        verdict = Shared(self.verdict.payload)
        with self._program.step():
            m.d.sync += [*verdict.eq(accepted), self.verdict.valid.eq(1)]
        with m.If(self.verdict.valid & self.verdict.ready):
            m.d.sync += self.verdict.valid.eq(0)
        return m

    def _enter(self, stage: Activity) -> None:
        self._program.assign(self.activity.eq(stage))

    def _ticks(self, count: int) -> Signal:
        """A step of so many cycles, which `_tick` counts. Returns whether it runs."""
        running = self._program.wait(self._tick == count - 1)
        with self._m.If(running):
            increment(self._m, self._tick, count)
        return running

    def _do(self, work: Work, **fields: Value | int) -> None:
        step = self._array.step
        self._m.d.comb += [step.work.eq(work), *(step[k].eq(value) for k, value in fields.items())]

    def _take_key(self) -> Value:
        """Each part is filled up with zeros to whole batches. Returns whether one is under way."""
        m, code, array, low = self._m, self.code, self._array, exact_log2(self.lanes)
        second, end = (2 * self.lanes * k for k in (self._batches, self._early_batches))
        place, word = Signal(range(second + end)), Signal(self._words.width)
        is_padding = (place >= code.n) & (place < second) | (place >= second + code.mt)
        moving = is_padding | self.key.valid
        m.d.comb += self.key.ready.eq(~is_padding)
        with m.If(moving):
            element = Mux(is_padding, 0, self.key.payload)
            m.d.sync += word.eq(Cat(shift_in(self._words.planes(word), element)))
            increment(m, place, second + end)
        is_filled = delayed(m, moving & place[:low].all(), reset=True)
        array.key.load(is_filled, delayed(m, place[low:]), word)
        return place.any()

    def _sum_syndromes(self) -> None:
        m, program, tick, size = self._m, self._program, self._tick, self.code.syndrome_bytes
        batch, bits = Signal(range(self._early_batches + 1)), Signal(2 * self.lanes)
        taken, gathered = Signal(range(size + 1)), Signal(range(self.lanes // 4))
        with program.loop() as batches:
            is_whole = Signal()
            with m.If(program.wait(is_whole)):
                m.d.comb += self.i.ready.eq(taken != size)
                with m.If(self.i.valid | ~self.i.ready):
                    m.d.sync += bits.eq(Cat(bits[8:], Mux(self.i.ready, self.i.payload, 0)))
                    m.d.sync += taken.eq(taken + self.i.ready)
                    m.d.comb += is_whole.eq(increment(m, gathered, self.lanes // 4))
            with m.If(self._ticks(4 * self.code.t)):
                word, power = Cat(tick[0], batch), tick[1:]
                self._do(Work.RAISE, key_word=word, scalar=power, first=~tick[0], anew=batch == 0)
                with m.If(power == 0):
                    own = bits.word_select(tick[0], self.lanes)
                    self._do(Work.WEIGH, key_word=word + 2 * self._batches, bits=own)
            program.assign(batch.eq(batch + 1))
            program.leave(batches, when=batch == self._early_batches)

    def _find_locator(self) -> Shared:
        """Returns the steps less twice the recurrence's length, which is zero for a length of t.

        Step N has the discrepancy d, and b is the last at which the recurrence grew. With the
        correction B, it makes Λ ← b·Λ + d·B.
        """
        m, masks, program, array = self._m, self._masks, self._program, self._array
        size, d = self.code.m, array.total
        number = Signal(range(2 * self.code.t + 1))
        b, stepping = Shared.signal(size, "b"), Signal()
        grows = Shared.signal(1, "grows")
        flips = grows.when(stepping).map(lambda share: share.replicate(self._slack_bits))
        stays = (~grows).when(stepping).registered(m, "stays")
        slack = counter(m, masks, self._slack_bits, stays, flips)
        m.d.comb += grows.eq(gate(m, masks, ~is_zero(m, masks, d), ~slack[-1]))
        next_b = select(m, masks, grows, d, b)

        def one_pass(work: Work, factor: Shared | None = None) -> None:
            tick, cycles = self._tick, max(self._length, timing.SHORTEST_PASS)
            with m.If(self._ticks(cycles) & (tick < self._length)):
                self._do(work, word=tick, first=tick == 0, current=number[0], scalar=number, anew=1)
                if factor is not None:
                    m.d.comb += array.factor.eq(factor)

        one_pass(Work.CLEAR)
        program.assign(*b.eq(Shared.public(Const(1))))
        with program.loop() as steps:
            one_pass(Work.DOT)
            one_pass(Work.SCALE, b)
            one_pass(Work.CORRECT, d)
            one_pass(Work.KEEP, grows)
            with program.step():
                m.d.comb += stepping.eq(1)
                m.d.sync += [*b.eq(next_b), number.eq(number + 1)]
            program.leave(steps, when=number == 2 * self.code.t)
        return slack

    def _find_roots(self) -> Shared:
        """Returns their count. A batch's values are tested one by one, beside the next batch."""
        m, program, array, tick, t = self._m, self._program, self._array, self._tick, self.code.t
        low, place = exact_log2(self.lanes), Signal(range(max(t + 1, 2 * self.lanes)))
        picked = self._words.lane(array.locator.data, delayed(m, place[:low]))
        picked = picked.registered(m, "picked")

        copying = self._ticks(t + 1)
        with m.If(copying):
            m.d.comb += array.locator.address.eq(place[low:] << 1)
            increment(m, place, t + 1)
        copied = delayed(m, place, 2)
        with m.If(delayed(m, copying, 2, reset=True)):
            array.scalars.write(copied, picked)

        batch, finished, testing = Signal(range(self._batches + 1)), Signal(), Signal()
        with program.loop() as batches:
            with m.If(self._ticks(2 * max(t + 1, self.lanes)) & (tick < 2 * t + 2)):
                word, power = tick[0], tick[1:]
                self._do(Work.HORNER, word=word, key_word=Cat(word, batch), scalar=power)
                m.d.comb += [array.step.last.eq(power == t), finished.eq(tick == 2 * t + 1)]
                with m.If(power == 0):
                    self._do(Work.LEAD)
            program.assign(batch.eq(batch + 1))
            program.leave(batches, when=batch == self._batches)

        with m.If(testing):
            m.d.comb += array.locator.address.eq(place[low:])
            m.d.sync += testing.eq(~increment(m, place, 2 * self.lanes))
        with m.If(delayed(m, finished, 3, reset=True)):
            m.d.sync += testing.eq(1)
        return self._give_error(picked, testing)

    def _give_error(self, value: Shared, asked: Value) -> Shared:
        """A `value` comes two cycles after it is `asked` for. Returns the count of zeros."""
        m, code = self._m, self.code
        tested = delayed(m, asked, 2 + zero_latency(code.m), reset=True)
        position = Signal(range(2 * self.lanes * self._batches + 1))
        m.d.sync += position.eq(position + tested)
        bit = is_zero(m, self._masks, value).when(tested & (position < code.n))
        m.d.sync += Shared(self.o.payload).eq(bit)
        m.d.sync += self.o.valid.eq(tested & (position < 8 * code.error_bytes))
        return counter(m, self._masks, self._weight_bits, Shared(self.o.payload))
