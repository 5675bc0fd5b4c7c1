"""FrodoKEM's engine in a SoC of a user's own, alone and beside McEliece's."""

from dataclasses import replace
from random import Random

import pytest
from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import Signal, run_simulation

from litepqc.cores.build import Build
from litepqc.cores.errors import BuildError
from litepqc.cores.frodo.interface import Operation
from litepqc.cores.frodo.params import PARAMETER_SETS, TOY_SETS
from litepqc.cores.frodo.profiles import SMALL
from litepqc.cores.mceliece import interface as mceliece
from litepqc.sage_ref.frodo import kem
from litepqc.soc.peripherals.noise import share_noise
from litepqc.soc.schemes.frodo import plain_model
from litepqc.soc.schemes.frodo.peripheral import add_frodo
from litepqc.soc.schemes.frodo.self_test import DIGESTS
from litepqc.soc.schemes.mceliece.peripheral import add_mceliece
from litepqc.soc.sim.simulator import Simulator
from tests import toys
from tests.soc.schemes.answers import self_test_digest
from tests.soc.schemes.test_accelerator import MIB, own_soc
from tests.soc.schemes.test_accelerator import TOY as MCELIECE

TOY, NARROW = TOY_SETS["eFrodoKEM-32-SHAKE"], toys.PROFILES["narrow"]
SETS = [
    *(pytest.param(params, id=name) for name, params in TOY_SETS.items()),
    *(
        pytest.param(params, id=name, marks=pytest.mark.slow)
        for name, params in PARAMETER_SETS.items()
    ),
]


def test_its_registers_lie_as_mceliece_s_do():
    soc = own_soc()
    first = add_mceliece(soc, MCELIECE, NARROW, instantiate=False)
    second = add_frodo(soc, TOY, SMALL, instantiate=False)
    soc.finalize()
    names = [[csr.name for csr in soc.csr_regions[name].obj] for name in ("mceliece", "frodo")]
    assert names[0] == names[1]
    assert first.command.fields.supplied.offset == second.command.fields.supplied.offset == 6
    assert first.strap.fields.no_noise.offset == second.strap.fields.no_noise.offset
    assert second.strap.fields.ephemeral.reset.value == 1
    assert {"buffers", "frodo_buffers"} <= set(soc.bus.regions)
    assert soc.constants["FRODO_INTERRUPT"] != soc.constants["MCELIECE_INTERRUPT"]


@pytest.mark.parametrize("order", [1, -1])
def test_two_engines_share_the_rings_but_no_byte_of_the_sdram(order):
    soc = own_soc(16, size=None)
    soc.platform.device = "LFE5U-85F"
    for add, *build in [(add_mceliece, MCELIECE, NARROW), (add_frodo, TOY, SMALL)][::order]:
        add(soc, *build, noise=True, instantiate=False)
    soc.finalize()
    first, second = [soc.mceliece_memory.span, soc.frodo_memory.span][::order]
    assert soc.bus.regions["main_ram"].size == 16 * MIB == first.start
    assert first.stop <= second.start
    cells = [getattr(special, "of", None) for special in soc.get_fragment().specials]
    assert cells.count("health_tests") == 1


def test_a_place_that_the_other_engine_has_and_a_second_engine_are_refused():
    soc = own_soc(16)
    add_mceliece(soc, MCELIECE, NARROW, instantiate=False)
    with pytest.raises(ValueError, match="overlap the other engine's, at 0x1000000"):
        add_frodo(soc, TOY, SMALL, sdram_base=18 * MIB, instantiate=False)
    with pytest.raises(ValueError, match="has an engine for Classic McEliece already"):
        add_mceliece(soc, MCELIECE, NARROW, instantiate=False)


def test_no_byte_of_noise_goes_to_two_engines_and_none_is_lost():
    class Taker:
        def __init__(self):
            self.noise, self.noise_failed = stream.Endpoint([("data", 8)]), Signal()
            self.taken = []

    top, source, takers = LiteXModule(), stream.Endpoint([("data", 8)]), [Taker(), Taker()]
    share_noise(top, source, 0, takers)
    top.comb += source.valid.eq(1)
    top.sync += source.data.eq(source.data + source.ready)

    def take(random):
        for _ in range(250):
            for taker in takers:
                if (yield taker.noise.valid) and (yield taker.noise.ready):
                    taker.taken.append((yield taker.noise.data))
                yield taker.noise.ready.eq(random.random() < 0.7)
            yield

    run_simulation(top, take(Random(0)))
    taken = sorted(takers[0].taken + takers[1].taken)
    assert taken == list(range(len(taken)))
    assert min(len(taker.taken) for taker in takers) > 30


def test_a_build_takes_its_scheme_from_the_set():
    assert Build(TOY, SMALL, (mceliece.Operation.DECAP,)).operations == (Operation.DECAP,)
    for make, cause in [
        (lambda: Build(TOY, NARROW), "needs a profile of FrodoKEM"),
        (lambda: Build(TOY.name, SMALL), "is not a parameter set"),
        (lambda: Build(TOY, SMALL, mceliece.OPTIONAL), "FrodoKEM has no operation ENCRYPT"),
        (lambda: Simulator([Build(TOY, SMALL, ())]), "must be some of KEYGEN"),
        (
            lambda: Simulator([Build(TOY, replace(SMALL, keccak_cores=3))]),
            "must be 1, 2 or 4, not 3",
        ),
        (lambda: Simulator([Build(TOY, SMALL), Build(TOY.plain, SMALL)]), "one engine for Frodo"),
    ]:
        with pytest.raises(BuildError, match=cause):
            make()


@pytest.mark.parametrize("params", [each for each in SETS if not each.values[0].ephemeral])
def test_the_self_tests_known_answers_are_the_models(params):
    assert DIGESTS[params.lattice] == self_test_digest(kem, params.plain)


@pytest.mark.parametrize("params", SETS)
def test_the_testbenches_answers_are_the_models(params):
    seed, random = map(Random(1).randbytes, (params.seed_bytes, params.random_bytes))
    keys = kem.keygen(params, seed)
    known = plain_model.exchange(params, seed, random)
    assert known == (*keys, *kem.encapsulate(params, keys.public_key, random))
    forged = bytes(params.ciphertext_bytes)
    rejected = kem.decapsulate(params, keys.secret_key, forged)
    assert plain_model.rejection(params.lattice, keys.secret_key, forged) == rejected
