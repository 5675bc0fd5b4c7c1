from random import Random

from amaranth import Module, Signal
from amaranth.lib import memory, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.sim.harness import Harness, Job
from litepqc.soc.sim.copies import Copies
from litepqc.soc.sim.switching import Recorder
from litepqc.soc.toolchain.cache import silent

BITS = 70


class Summer(wiring.Component):
    """A wide register, a counter and a RAM, with logic between them that must not be counted."""

    i: In(stream.Signature(BITS))
    o: Out(stream.Signature(8))

    def elaborate(self, platform):
        m, total, place, wire = Module(), Signal(BITS), Signal(2), Signal(8)
        m.submodules.ram = ram = memory.Memory(shape=8, depth=4, init=[])
        write, read = ram.write_port(), ram.read_port()
        m.d.sync += [total.eq(total + self.i.payload), place.eq(place + self.i.valid)]
        with m.If(place[0]):
            m.d.comb += wire.eq(total[-8:])
        m.d.comb += [write.en.eq(1), write.addr.eq(place), write.data.eq(total[:8])]
        m.d.comb += [read.addr.eq(place + 1), self.o.payload.eq(read.data ^ wire)]
        m.d.comb += [self.i.ready.eq(1), self.o.valid.eq(1)]
        return m


def expected(words):
    total, place, data, ram = 0, 0, 0, [0] * 4
    before = [0, 0, 0, 0, 1, 0]
    for word in words:
        data, ram[place] = ram[(place + 1) % 4], total % 256
        total, place = (total + word) % 2**BITS, (place + 1) % 4
        now = [total, place, place, total % 256, (place + 1) % 4, data]
        yield sum((a ^ b).bit_count() for a, b in zip(before, now, strict=True))
        before = now


def test_each_register_and_ram_port_bit_is_counted_once_and_nothing_else():
    random = Random(0)
    words = [random.getrandbits(BITS) for _ in range(40)]
    job = Job({"i": words}, {"o": len(words)}, record=True)
    [outcome] = Recorder(Harness(Summer()), silent).run([job])
    assert list(outcome.switches) == list(expected(words))


def test_copies_in_step_count_the_same_as_one_at_a_time():
    random, recorder = Random(0), Recorder(Harness(Summer()), silent)
    inputs = [[random.getrandbits(BITS) for _ in range(40)] for _ in range(100)]
    jobs = [[Job({"i": words}, {"o": len(words)}, record=True)] for words in inputs]
    outcomes = [own for [own] in Copies(recorder, (), silent).run_each(jobs, 0)]
    assert [list(each.switches) for each in outcomes] == [[*expected(words)] for words in inputs]
    assert outcomes[-1].words == recorder.run(jobs[-1])[0].words


class Doubter(wiring.Component):
    i: In(stream.Signature(1))

    def elaborate(self, platform):
        m = Module()
        m.d.sync += self.i.ready.eq(~self.i.ready | self.i.payload)
        return m


def test_copies_that_fall_out_of_step_say_so():
    copies = Copies(Recorder(Harness(Doubter()), silent), (), silent)

    def fault(*bits):
        return copies.run_each([[Job({"i": [bit] * 3})] for bit in bits], 0)[0][0].fault

    assert fault(1, 1) is None
    assert "depend on a secret" in fault(0, 1)
