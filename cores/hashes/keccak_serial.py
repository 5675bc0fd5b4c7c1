"""Keccak-f[1600] in little logic: eight slices at a time, with the state in LUT RAM."""

from collections.abc import Sequence

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import memory

from litepqc.cores.common.streams import fires, increment
from litepqc.cores.hashes.keccak import (
    IOTA,
    LANES,
    PI,
    RHO,
    ROUNDS,
    KeccakBase,
    chi_terms,
    parities,
)

PASSES = ROUNDS + 1
RUN_UP = 2
"""Bytes read before a pass writes any: ρ and θ each carry bits over from the byte before."""


class SerialKeccak(KeccakBase):
    """Visits a byte in each cycle, and permutes in 276 cycles. Clearing takes 17.

    Each lane is a RAM with two banks of eight bytes. A *pass* reads one bank, a byte of every lane
    in each cycle, and writes the other. ρ is then little more than an offset in the read address,
    but it has to come first. So a pass is ρ, π, χ and ι of one round and θ of the next; the first
    of the 25 passes has only θ, and the last has none.
    """

    def __init__(self, rate: int) -> None:
        super().__init__(rate, 8)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        rams = [memory.Memory(shape=8, depth=16, init=[]) for _ in range(LANES)]
        step, bank, lane = Signal(4), Signal(), Signal(range(self.rate))
        byte = step[:3]
        passes = Signal(range(PASSES + 1), init=PASSES)
        unmoved = Signal()  # Skips ρ, π, χ and ι.

        # What the second pipeline stage does with `slices`, one cycle after they were read.
        slices = [Signal(8, name=f"slices_{k}", reset_less=True) for k in range(LANES)]
        addend, with_theta = Signal(8), Signal()
        target, written = Signal(4), Signal(LANES)
        m.d.sync += [addend.eq(0), with_theta.eq(0), written.eq(0)]

        addresses = self._rho_addresses(m, byte, unmoved)
        stored: list[Value] = []
        for k, ram in enumerate(rams):
            m.submodules[f"lane_{k}"] = ram
            reader = ram.read_port(domain="comb")
            m.d.comb += reader.addr.eq(Cat(addresses[k], bank))
            stored.append(reader.data)

        constant = Array(Const(c, 64) for c in (0, *IOTA))[passes].word_select(byte, 8)
        for k, result in enumerate(self._rho_to_iota(m, stored, constant)):
            m.d.sync += slices[k].eq(Mux(unmoved, stored[k], result))

        whole = self._completed(m, slices, unmoved)
        effects = self._theta_effects(m, whole)
        for k, ram in enumerate(rams):
            writer = ram.write_port()
            m.d.comb += [
                writer.addr.eq(target),
                writer.data.eq(whole[k] ^ Mux(with_theta, effects[k % 5], addend)),
                writer.en.eq(written[k]),
            ]

        m.d.comb += [
            self.word.eq(Array(stored[: self.rate])[lane]),
            self.last.eq((lane == self.rate - 1) & byte.all()),
        ]

        with m.FSM():
            with m.State("CLEAR"):
                m.d.sync += [register.eq(0) for register in slices]
                m.d.sync += [target.eq(step), written.eq(-1)]
                with m.If(increment(m, step, 16)):
                    m.next = "LAST_WRITE"
            with m.State("VISIT"):
                m.d.comb += self.i.ready.eq(1)
                m.d.sync += [addend.eq(self.i.payload), target.eq(Cat(byte, bank))]
                with m.If(fires(self.i)):
                    m.d.sync += [written.eq(1 << lane), step.eq(step + 1)]
                    with m.If(byte.all()):
                        with m.If(increment(m, lane, self.rate)):
                            m.next = "LAST_WRITE"
            with m.State("PASS"):
                m.d.sync += [
                    step.eq(step + 1),
                    with_theta.eq(passes != ROUNDS),
                    target.eq(Cat(byte, ~bank)),
                    written.eq(-1),  # What the run-up writes is overwritten at the end.
                ]
                with m.If(step == 7):
                    m.d.sync += [bank.eq(~bank), passes.eq(passes + 1), unmoved.eq(0)]
                    m.next = "LAST_WRITE"
            with m.State("LAST_WRITE"):
                with m.If(passes == PASSES):
                    m.d.sync += [step.eq(0), passes.eq(0), unmoved.eq(1)]
                    m.next = "VISIT"
                with m.Else():
                    m.d.sync += step.eq(-RUN_UP)
                    m.next = "PASS"
        return m

    def _rho_addresses(self, m: Module, byte: Value, unmoved: Value) -> list[Value]:
        """Where to read each lane, to rotate it by ρ's whole bytes unless `unmoved`."""
        behind = [Signal(3, name=f"behind_{offset}") for offset in range(8)]
        for offset, address in enumerate(behind):
            rotated = Array((index - offset) % 8 for index in range(8))[byte]
            m.d.comb += address.eq(Mux(unmoved, byte, rotated))
        return [behind[rotation // 8] for rotation in RHO]

    def _rho_to_iota(self, m: Module, stored: Sequence[Value], constant: Value) -> list[Value]:
        """The rest of ρ, and then π, χ and ι."""
        before = [Signal(8, name=f"before_{k}", reset_less=True) for k in range(LANES)]
        m.d.sync += [before[k].eq(stored[k]) for k in range(LANES)]
        moved = [Cat(before[k], stored[k]).bit_select(8 - RHO[k] % 8, 8) for k in PI]
        return self._chi_iota(m, moved, constant)

    def _chi_iota(self, m: Module, moved: Sequence[Value], constant: Value) -> list[Value]:
        lanes = [lane ^ term for lane, term in zip(moved, chi_terms(moved), strict=True)]
        return [lanes[0] ^ constant, *lanes[1:]]

    def _completed(self, m: Module, slices: Sequence[Value], unmoved: Value) -> list[Value]:
        """The `slices` for θ. A masked Keccak adds to them what χ has lacked a cycle before."""
        return [*slices]

    def _theta_effects(self, m: Module, slices: Sequence[Value]) -> list[Value]:
        """What θ adds to each of the five sheets."""
        sums, carries = parities(m, slices), Signal(5)
        m.d.sync += carries.eq(Cat(parity[-1] for parity in sums))
        return [sums[x - 1] ^ Cat(carries[x - 4], sums[x - 4][:-1]) for x in range(5)]
