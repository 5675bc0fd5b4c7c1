import pytest
from amaranth import Module
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import Out

from litepqc.cores.mceliece import sim
from litepqc.cores.mceliece.field.gf import Field, Multiplier
from litepqc.cores.sim import Bench, SimulationError
from litepqc.sw.figures.waveform import laid_out, samples

FIELD = Field.of_degree(6)


class Restless(wiring.Component):
    """Its payload changes whether or not it has been taken."""

    o: Out(stream.Signature(8))

    def elaborate(self, platform):
        m = Module()
        m.d.comb += self.o.valid.eq(1)
        m.d.sync += self.o.payload.eq(self.o.payload + 1)
        return m


def products(**options):
    core = Multiplier(FIELD)
    bench = Bench(core, **options)
    bench.send(core.i, [{"a": 2, "b": k} for k in range(20)])
    found = bench.receive(core.o, 20)
    cycles = bench.run()
    assert found == [2 * k for k in range(20)]
    return cycles


def test_without_stalls_a_word_moves_in_every_cycle():
    assert products() == 20 + 1


def test_stalls_cost_cycles_and_follow_the_seed():
    cycles = [products(stall=0.5, seed=seed) for seed in (1, 1, 2)]
    assert 30 < cycles[0] == cycles[1] != cycles[2]


def test_a_payload_that_changes_in_a_stall_is_an_error():
    bench = Bench(core := Restless(), stall=0.5)
    bench.receive(core.o, 20)
    with pytest.raises(SimulationError, match="changed in a stall"):
        bench.run()


def test_a_deadlock_is_an_error_and_still_leaves_its_waveform(tmp_path):
    bench = Bench(core := Multiplier(FIELD))
    bench.receive(core.o, 1)
    with pytest.raises(SimulationError, match="after 50 cycles"):
        bench.run(50, vcd=tmp_path / "stuck.vcd")
    assert set(samples(tmp_path / "stuck.vcd")["bench.top.o__valid"]) == {0}


@pytest.mark.filterwarnings("ignore:coroutine")
@pytest.mark.parametrize("payload", [2**12, -1, {"a": 64}])
def test_a_payload_that_is_too_wide_is_refused(payload):
    bench = Bench(core := Multiplier(FIELD))
    bench.send(core.i, [payload])
    bench.receive(core.o, 1)
    with pytest.raises(ValueError, match="does not fit in"):
        bench.run()


def test_a_core_needs_neither_a_register_nor_a_handshake():
    m, source, sink = (
        Module(),
        stream.Signature(4, always_ready=True).create(),
        stream.Signature(4, always_ready=True).create(),
    )
    m.d.comb += [sink.valid.eq(source.valid), sink.payload.eq(~source.payload)]
    bench = Bench(m, stall=0.5)
    bench.send(source, range(8))
    found = bench.receive(sink, 8)
    bench.run()
    assert found == [15 - k for k in range(8)]


def test_a_waveform_shows_what_moved_and_its_layout_names_only_what_is_there(tmp_path):
    result = sim.berlekamp_massey(FIELD, [1, 2, 3, 4]).run(vcd=(vcd := tmp_path / "wave.vcd"))
    found = samples(vcd)
    port = (found[f"bench.top.o__{name}"] for name in ("valid", "ready", "payload[5:0]"))
    assert [word for valid, ready, word in zip(*port, strict=True) if valid and ready] == list(
        result.words["o"]
    )
    assert len(found["bench.top.clk"]) == result.cycles
    assert {"bench.top.i__valid", "bench.top.core.fsm_state"} < set(laid_out(vcd)) < set(found)
