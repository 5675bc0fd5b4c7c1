"""The private key, unfolded into the tables that key generation and decoding consult."""

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import any_of
from litepqc.cores.common.profiling import show
from litepqc.cores.common.ram import ReadPort, WritePort, ram
from litepqc.cores.common.streams import Buffer, delayed, fires, forward, increment
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.decoding.fft import AdditiveFFT, values_per_word
from litepqc.cores.mceliece.field.gf import lane, planes
from litepqc.cores.mceliece.field.inverter import Inverter
from litepqc.cores.mceliece.niederreiter.key_port import KeyPort, key_port
from litepqc.cores.mceliece.params import Code
from litepqc.cores.mceliece.profiles import Profile


class DecodingPort(wiring.PureInterface):
    """Ports, as the decryptor sees them. They are for use while the key is not being changed.

    locator: The t low coefficients of a monic polynomial, highest first, for the key's FFT.
    zeros: For each element in order, several to a word, whether it is a root of that polynomial.
    element: An element. One each cycle.
    position: For each element, in order, its position in the field ordering.
    """

    locator: stream.Interface
    zeros: stream.Interface
    element: stream.Interface
    position: stream.Interface


def decoding_port(code: Code, profile: Profile) -> wiring.Signature:
    """The signature of a `DecodingPort`."""
    return wiring.Signature(
        {
            "locator": Out(stream.Signature(code.m)),
            "zeros": In(stream.Signature(values_per_word(code.t, profile.fft_lanes))),
            "element": Out(stream.Signature(code.m)),
            "position": In(stream.Signature(code.m)),
        }
    )


class PrivateKey(wiring.Component):
    """Three tables of q elements: α by position, and the position and 1/g(α) by α.

    The ordering goes in, or is cleared, at one entry a cycle. After g's last coefficient, 1/g fills
    at the pace of the inverter, one entry a cycle unless the FFT has a single lane; 1/0 is 0. A
    swap takes five cycles, and waits for the columns of earlier lookups to be taken. A lookup waits
    while `busy`, and its column follows three cycles later.

    Ports:
        port: See `KeyPort`.
        decoding: See `DecodingPort`.
        activity: For a profiler.
    """

    port: KeyPort
    decoding: DecodingPort
    activity: Signal

    def __init__(self, code: Code, profile: Profile) -> None:
        self.code, self.profile = code, profile
        super().__init__(
            {
                "port": In(key_port(code)),
                "decoding": In(decoding_port(code, profile)),
                "activity": Out(Activity),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        read_alpha, write_alpha = self._table(m, "alphas")
        read_position, write_position = self._table(m, "positions")
        read_scale, write_scale = self._table(m, "scales")
        clearing = Signal()  # Each entry of `alphas` then gets its own number, which is no secret.
        m.d.comb += [
            write_position.en.eq(delayed(m, write_alpha.en, reset=True)),
            write_position.addr.eq(delayed(m, write_alpha.data, reset=True)),
            write_position.data.eq(delayed(m, Mux(clearing, self.code.q - 1, write_alpha.addr))),
        ]

        looking = self._look_up(m, read_alpha, read_scale)
        ordering = self._order(m, read_alpha, write_alpha, looking, clearing)
        evaluating = self._evaluate(m, write_scale)
        changes = self.port.ordering, self.port.clear, self.port.swap, self.port.goppa
        m.d.sync += self.port.busy.eq(any_of([ordering, evaluating, *(c.valid for c in changes)]))
        show(m, self.activity, {Activity.TABLES: evaluating})

        element, position = self.decoding.element, self.decoding.position
        m.d.comb += [
            element.ready.eq(position.ready | ~position.valid),
            read_position.en.eq(fires(element)),
            read_position.addr.eq(element.payload),
            position.payload.eq(read_position.data),
        ]
        with m.If(element.ready):
            m.d.sync += position.valid.eq(element.valid)
        return m

    def _table(self, m: Module, name: str) -> tuple[ReadPort, WritePort]:
        m.submodules[name] = table = ram(self.code.m, self.code.q, persistent=True)
        return table.read_port(), table.write_port()

    def _look_up(self, m: Module, alphas: ReadPort, scales: ReadPort) -> Value:
        """Answers lookups. Returns whether one still needs the output of `alphas`."""
        lookup, column = self.port.lookup, self.port.column
        valid, tags, alpha = Signal(2), Signal(2), Signal(self.code.m)
        m.submodules.columns = columns = Buffer(column.payload.shape())
        wiring.connect(m, columns.o, wiring.flipped(column))
        advance = columns.i.ready
        m.d.comb += [
            lookup.ready.eq(advance & ~self.port.busy),
            alphas.en.eq(fires(lookup)),
            alphas.addr.eq(lookup.payload.position),
            scales.en.eq(advance),
            scales.addr.eq(alphas.data),
            columns.i.valid.eq(valid[1]),
            columns.i.payload.tag.eq(tags[1]),
            columns.i.payload.alpha.eq(alpha),
            columns.i.payload.scale.eq(scales.data),
        ]
        with m.If(advance):
            m.d.sync += [
                valid.eq(valid << 1 | fires(lookup)),
                tags.eq(tags << 1 | lookup.payload.tag),
                alpha.eq(alphas.data),
            ]
        return valid[0]

    def _order(
        self, m: Module, read: ReadPort, write: WritePort, looking: Value, clearing: Signal
    ) -> Value:
        """Enters, clears and swaps the field ordering. Returns whether any of that is under way."""
        code, ordering, clear, swap = self.code, self.port.ordering, self.port.clear, self.port.swap
        position, alpha_a, cleared = Signal(code.m), Signal(code.m), Signal()

        def enter(at: Value, alpha: Value) -> None:
            m.d.comb += [write.en.eq(1), write.addr.eq(at), write.data.eq(alpha)]

        with m.FSM() as fsm:
            with m.State("ORDER"):
                m.d.comb += ordering.ready.eq(1)
                with m.If(ordering.valid):
                    enter(position, ordering.payload[::-1])
                    m.d.sync += position.eq(position + 1)
                    with m.If(cleared & (position == code.n - 1)):
                        m.d.sync += [position.eq(0), cleared.eq(0)]
                with m.Elif(clear.valid & (position == 0)):
                    m.d.comb += clear.ready.eq(1)
                    m.next = "CLEAR"
                with m.Elif(swap.valid & (position == 0)):
                    m.next = "READ_A"
            with m.State("CLEAR"):
                m.d.comb += clearing.eq(1)
                m.d.sync += cleared.eq(1)
                enter(position, position)
                with m.If(increment(m, position, code.q)):
                    m.next = "ORDER"
            with m.State("READ_A"), m.If(~looking):
                m.d.comb += [read.en.eq(1), read.addr.eq(swap.payload.a)]
                m.next = "READ_B"
            with m.State("READ_B"):
                m.d.comb += [read.en.eq(1), read.addr.eq(swap.payload.b)]
                m.d.sync += alpha_a.eq(read.data)
                m.next = "WRITE_A"
            with m.State("WRITE_A"):
                enter(swap.payload.a, read.data)
                m.next = "WRITE_B"
            with m.State("WRITE_B"):
                enter(swap.payload.b, alpha_a)
                m.d.comb += swap.ready.eq(1)
                m.next = "ORDER"
        return ~fsm.ongoing("ORDER") | (position != 0)

    def _evaluate(self, m: Module, write: WritePort) -> Value:
        """Fills the table of 1/g, or else lends out the FFT. Returns whether it is filling."""
        code, lanes = self.code, self.profile.fft_lanes
        m.submodules.fft = fft = AdditiveFFT(code.field, code.t, lanes)
        m.submodules.inverter = inverter = Inverter(code.field, pipelined=lanes > 1)
        goppa, zeros, values = self.port.goppa, self.decoding.zeros, planes(fft.o.payload)
        filling, complete = Signal(), Signal()
        degree, index = Signal(range(code.t)), Signal(range(fft.width))
        last_lane = Signal()  # A register of its own, since it stalls the whole FFT.

        locator = self.decoding.locator  # It never comes while the key is being changed.
        m.submodules.coefficients = coefficients = Buffer(code.m)  # Both come from far away.
        forward(m, coefficients.o, fft.i)
        m.d.comb += [
            coefficients.i.valid.eq(locator.valid | goppa.valid & ~complete),
            coefficients.i.payload.eq(Mux(locator.valid, locator.payload, goppa.payload)),
            locator.ready.eq(coefficients.i.ready),
            goppa.ready.eq(coefficients.i.ready & ~complete),
        ]
        with m.If(fires(goppa)):
            m.d.sync += [filling.eq(1), complete.eq(increment(m, degree, code.t))]

        m.d.comb += zeros.payload.eq(~any_of(values))
        with m.If(~filling):
            m.d.comb += [zeros.valid.eq(fft.o.valid), fft.o.ready.eq(zeros.ready)]
        with m.Elif(inverter.i.ready | ~inverter.i.valid):
            m.d.sync += [
                inverter.i.valid.eq(fft.o.valid),
                inverter.i.payload.eq(lane(values, index)),
            ]
            m.d.comb += fft.o.ready.eq(last_lane)
            with m.If(fft.o.valid):
                m.d.sync += [index.eq(index + 1), last_lane.eq(index == fft.width - 2)]

        m.d.comb += [
            inverter.o.ready.eq(1),
            write.en.eq(inverter.o.valid),
            write.data.eq(inverter.o.payload),
        ]
        element = Signal(code.m)
        m.d.comb += write.addr.eq(element)
        with m.If(inverter.o.valid), m.If(increment(m, element, code.q)):
            m.d.sync += [filling.eq(0), complete.eq(0)]
        return filling
