# amaranth: UnusedElaboratable=no
import random

import pytest

from litepqc.cores.mceliece.field.gf import Field
from litepqc.cores.mceliece.field.inverter import Inverter
from litepqc.sage_ref.mceliece.gf import inverse
from tests.testbench import Bench

FIELDS = {f"m{f.m}": f for f in map(Field, (0xB, 0x13, 0x25, 0x43, 0x83, 0x1009, 0x201B))}

both_kinds = pytest.mark.parametrize("pipelined", [False, True], ids=["serial", "pipelined"])


def invert(dut, values, stall):
    bench = Bench(dut, stall=stall)
    bench.send(dut.i, values)
    inverses = bench.receive(dut.o, len(values))
    return inverses, bench.run()


@both_kinds
@pytest.mark.parametrize("field", FIELDS.values(), ids=FIELDS)
def test_inverses_match_the_model(field, pipelined):
    q = 2**field.m
    values = [0, 1, q - 1, *random.Random(0).sample(range(q), min(q, 64))]
    inverses, _ = invert(Inverter(field, pipelined), values, stall=0.3)
    assert inverses == [inverse(field, a) for a in values]


@both_kinds
@pytest.mark.parametrize("value", [0, 1, 0x2A])
def test_every_element_takes_the_stated_latency(value, pipelined):
    dut = Inverter(FIELDS["m7"], pipelined)
    _, cycles = invert(dut, [value], stall=0)
    assert cycles == 1 + dut.latency


def test_a_field_of_four_elements_is_refused():
    with pytest.raises(ValueError, match="m >= 3"):
        Inverter(Field(0b111), pipelined=True)
