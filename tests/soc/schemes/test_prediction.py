"""The models of cycles and size, against the designs that they describe."""

import random
from collections import Counter
from dataclasses import replace
from unittest.mock import patch

import pytest
from amaranth import Fragment
from amaranth.lib.memory import Memory

from litepqc.cores.common.wipe import Wiped
from litepqc.cores.mceliece.codes import find_set
from litepqc.cores.mceliece.engine import Engine
from litepqc.cores.mceliece.interface import KEM, OPTIONAL, Operation
from litepqc.cores.mceliece.profiles import FAST
from litepqc.cores.mceliece.scheme import memory_map
from litepqc.soc.fpga.ram_mapping import RamShape
from litepqc.soc.schemes.mceliece.prediction.cycles import predict_cycles
from litepqc.soc.schemes.mceliece.prediction.logic import predict_size
from litepqc.soc.schemes.mceliece.prediction.rams import rams
from litepqc.soc.toolchain.cache import silent
from litepqc.sw.host.schemes.mceliece import calibration
from litepqc.sw.host.schemes.mceliece.parameter_sets import parameter_set
from litepqc.sw.host.schemes.mceliece.specimens import Specimen
from tests.soc.fpga.routed import board_of, for_each_with_only

SOME_OPERATIONS = [KEM, OPTIONAL, KEM[:1], KEM[1:2], KEM[2:], KEM, KEM, KEM]


def random_engine(seed):
    rng = random.Random(seed)
    code = find_set(rng.choice(["m=7,t=12,n=128", "m=8,t=9,n=250", "m=9,t=10,n=420"])).code
    switches = ("column_buffer", "records_on_chip", "key_buffer", "shared_rams")
    profile = replace(
        FAST,
        **{name: rng.random() < 0.5 for name in switches},
        **{f"{unit}_lanes": 2 for unit in ("goppa", "fft", "syndrome", "locator")},
        panel=rng.choice([4, 8]),
        strip=rng.choice([128, 256]),
        column_lanes=rng.choice([8, 16]),
        sort_stages=rng.choice([1, 4, 16]),
        benes_lanes=rng.choice([1, 2, 8]),
        serial_keccak=True,
    )
    return memory_map(code, profile, rng.choice([32, 64]), SOME_OPERATIONS[seed])


@pytest.mark.parametrize("seed", range(len(SOME_OPERATIONS)))
def test_every_ram_with_a_registered_read_is_listed(seed):
    memory, found, get_memory = random_engine(seed), Counter(), Wiped.get_memory

    def note(wiped, ram: Memory):
        [write], width = ram.write_ports, len(ram.read_ports[0].data)
        if ram.read_ports[0].domain != "comb":
            granularity = write.signature.granularity
            found[RamShape(width, ram.depth, granularity if len(write.en) > 1 else None)] += 1
        return get_memory(wiped, ram)

    with patch.object(Wiped, "get_memory", note):
        Fragment.get(Engine(memory), None)
    listed = Counter(shape for shapes in rams(memory).values() for shape in shapes)
    shallow = Counter({shape: 9 for shape in found + listed if shape.depth <= 32})
    assert found - shallow == listed - shallow
    assert Operation.KEYGEN not in memory.operations or (found - shallow).total() > 10


def test_the_cycles_of_a_code_that_was_not_fitted():
    specimen = Specimen.best("ulx3s-12f", "m=8,t=12,n=250f")
    real, predicted = specimen.cycles(silent), predict_cycles(specimen.memory)
    assert predicted == pytest.approx(real, rel=0.1)


@for_each_with_only("mceliece")
def test_the_size_of_each_routed_bitstream(build, engine):
    code, profile = parameter_set(engine.params).code, engine.profile
    size = predict_size(memory_map(code, profile, profile.port_width)) + board_of(build).extra_size
    assert size.luts == pytest.approx(build.luts, rel=0.1)
    assert size.block_rams >= build.block_rams or not build.digest  # That is an earlier design.


@pytest.mark.slow
def test_the_best_profiles_of_six_unfitted_pairs():
    fitted = {(specimen.board, specimen.name) for specimen in calibration.FITTED}
    assert not fitted & set(calibration.UNFITTED)
    for check in calibration.check(silent):
        for predicted, real in check.cycles, check.decap_cycles, check.luts:
            assert predicted == pytest.approx(real, rel=0.1), check
        assert check.block_rams[0] >= check.block_rams[1], check
