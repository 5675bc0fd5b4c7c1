"""Applies control bits to a Beneš network, to recover the permutation that they stand for.

The network on q = 2^m entries has 2m − 1 layers of q/2 switches. Those of layer l join entries
that are 2^min(l, 2m − 2 − l) apart, and are numbered in the order of their lower entries.
"""

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import any_of, require_power_of_two
from litepqc.cores.common.scratch import Ram, Scratch
from litepqc.cores.common.streams import Unpack, delayed, fires, increment


def next_without(value: Value, bit: Value) -> Value:
    """The next number after `value` in which the one-hot `bit` is clear. After the last comes 0."""
    return (((value | bit) + 1) & ~bit)[: len(value)]


class Network(wiring.Component):
    """Runs the list [0, 1, ..., q − 1] through the network, `lanes` switches a cycle.

    A layer takes q / (2 × `lanes`) + 1 cycles, and the result another q. The list is kept in rows
    of `lanes` entries. A row's parity picks one of two RAMs, so the two rows that a switch joins
    are always in different ones. The RAMs are borrowed from `scratch`, if there is one.

    Ports:
        i: The control bits, layer 0 first, eight to a byte and lowest first.
        o: The q entries of π.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, m: int, lanes: int = 2, *, scratch: Scratch | None = None) -> None:
        if m < 4:
            raise ValueError(f"a layer fills whole bytes only from m=4 up, not at m={m}")
        require_power_of_two("lanes", lanes)
        self.m, self.lanes = m, min(lanes, 8, 2**m // 4)
        self._lane_bits = self.lanes.bit_length() - 1
        self._rams = [
            Ram(self.lanes * m, 2**m // (2 * self.lanes), zero_in_reset=True) for _ in range(2)
        ]
        if scratch:
            scratch.lend(self._rams)
        self.longest_pause = 16
        super().__init__({"i": In(stream.Signature(8)), "o": Out(stream.Signature(m))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.even, m.submodules.odd = self._rams
        m.submodules.bits = bits = Unpack(self.lanes, 8 // self.lanes)
        wiring.connect(m, wiring.flipped(self.i), bits.i)

        layer = Signal(range(2 * self.m - 1))
        stride = Signal(self.m, init=1)
        # A cycle takes `row` and the row `gap` after it. Switches within a row need no second
        # one, so then it takes two rows' worth.
        row = Signal(self.m - self._lane_bits)
        gap = stride[self._lane_bits :] | stride[: self._lane_bits].any()
        position = Signal(self.m)

        addresses = [(row | Mux(row.xor() == k, 0, gap))[1:] for k in range(2)]
        self._switch(m, bits.o, addresses, stride, flipped=row.xor(), fresh=layer == 0)
        emit = Signal()
        advance = self._emit(m, position, emit)

        with m.FSM():
            with m.State("layer"):
                m.d.comb += bits.o.ready.eq(1)
                with m.If(bits.o.valid):
                    m.d.sync += row.eq(next_without(row, gap))
                    with m.If((row | gap).all()):
                        m.next = "turn"
            with m.State("turn"):  # The layer's last rows are being written.
                with m.If(increment(m, layer, 2 * self.m - 1)):
                    m.next = "emit"
                with m.Else():
                    m.d.sync += stride.eq(Mux(layer < self.m - 1, stride << 1, stride >> 1))
                    m.next = "layer"
            with m.State("emit"):
                m.d.comb += emit.eq(1)
                with m.If(advance):
                    m.d.sync += position.eq(position + 1)
                    with m.If(position.all()):
                        m.next = "finish"
            with m.State("finish"):  # The last entry is leaving its RAM's output.
                with m.If(advance):
                    m.next = "layer"

        for ram, address in zip(self._rams, addresses, strict=True):
            ram.read(
                m,
                Mux(emit, position[self._lane_bits + 1 :], address),
                fires(bits.o) | emit & advance,
            )
        return m

    def _entries(self) -> list[Value]:
        """The entries last read: those of the even RAM, then those of the odd one."""
        return [ram.data.word_select(k, self.m) for ram in self._rams for k in range(self.lanes)]

    def _switch(
        self,
        m: Module,
        bits: stream.Interface,
        addresses: list[Value],
        stride: Value,
        *,
        flipped: Value,
        fresh: Value,
    ) -> None:
        """Writes back the rows read at `addresses`, a cycle later, with their switches applied.

        The lower row is in the odd RAM if `flipped`. If `fresh`, the RAMs hold nothing yet.
        """
        lanes, lane_bits = self.lanes, self._lane_bits
        targets = [delayed(m, address) for address in addresses]
        entries, valid = self._entries(), delayed(m, fires(bits), reset=True)

        # Each entry is the OR of its choices, of which a register passes one, or none in reset.
        choices: list[list[tuple[Value, Value]]] = [[] for _ in entries]
        for k in range(lane_bits + 1):
            active = stride[k] if k < lane_bits else stride[k:].any()
            order = bits.payload
            if k < lane_bits:
                order = Mux(flipped, order.rotate_left(lanes // 2), order)
            for j, x in enumerate(x for x in range(2 * lanes) if not x >> k & 1):
                choices[x].append((active & order[j], entries[x + 2**k]))
                choices[x + 2**k].append((active & order[j], entries[x]))

        def passed(chosen: Value, entry: Value) -> Value:
            return Mux(delayed(m, chosen, reset=True), entry, 0)

        results: list[Value] = []
        for x, others in enumerate(choices):
            stays = ~any_of(crossed for crossed, _ in others), entries[x]
            stored = any_of(passed(chosen & ~fresh, entry) for chosen, entry in (stays, *others))
            own = Cat(Const(x % lanes, lane_bits), flipped ^ (x >= lanes)) ^ others[0][0]
            results.append(stored | passed(fresh, Cat(delayed(m, own), targets[0])))

        for k, ram in enumerate(self._rams):
            ram.write(m, targets[k], Cat(results[k * lanes : (k + 1) * lanes]), valid)

    def _emit(self, m: Module, position: Value, reading: Value) -> Value:
        """Sends the entry at `position` from its row to `o`. Returns whether there is room."""
        advance = self.o.ready | ~self.o.valid
        valid, choice = Signal(), Signal(self._lane_bits + 1)
        with m.If(advance):
            m.d.sync += [
                valid.eq(reading),
                choice.eq(Cat(position[: self._lane_bits], position[self._lane_bits :].xor())),
                self.o.valid.eq(valid),
                self.o.payload.eq(Array(self._entries())[choice]),
            ]
        return advance
