# amaranth: UnusedElaboratable=no
from dataclasses import replace
from random import Random

import pytest

from litepqc.cores.common.bits import joined
from litepqc.cores.frodo.message import Message
from litepqc.cores.frodo.params import SIDE
from litepqc.cores.frodo.profiles import FAST
from litepqc.cores.frodo.sim import blocks
from litepqc.sage_ref.frodo import expander, message, packing, sampler
from tests.cores.frodo.toys import LATTICES, PROFILES
from tests.testbench import Bench

each_lattice = pytest.mark.parametrize("lattice", LATTICES.values(), ids=LATTICES)
each_width = pytest.mark.parametrize("lanes", [1, 2, 4])


@each_lattice
@each_width
def test_the_sampler_at_each_side_of_each_bound(lattice, lanes):
    edges = [2 * bound + k for bound in (0, *lattice.table, 32766) for k in range(4)]
    octets = joined(edges, 2) + Random(0).randbytes(200)
    found = blocks.sampler(lattice, octets, lanes).run(stall=0.3).value
    assert found == sampler.sample(lattice, octets)
    assert max(found) == -min(found) == len(lattice.table)


@each_lattice
@each_width
@pytest.mark.parametrize("stall", [0, 0.4])
def test_packing_and_unpacking(lattice, lanes, stall):
    entries = Random(0).choices(range(2**16), k=192)
    octets = packing.pack(lattice, entries)
    packed = blocks.packer(lattice, entries, lanes).run(stall=stall)
    unpacked = blocks.unpacker(lattice, octets, lanes).run(stall=stall)
    assert (packed.value, unpacked.value) == (octets, packing.unpack(lattice, octets))
    assert stall or max(packed.cycles, unpacked.cycles) <= len(entries) // lanes + 2


@each_lattice
@each_width
def test_a_message_is_decoded_at_the_edges_of_rounding_and_encoded(lattice, lanes):
    rng, step = Random(0), 2 ** (lattice.bits - lattice.message_bits)
    noisy = [step * rng.randrange(64) + step // 2 - rng.randrange(2) for _ in range(SIDE**2)]
    given, core = rng.randbytes(lattice.hash_bytes), Message(lattice, lanes)
    bench = Bench(core)

    async def user(ctx):
        for word in blocks.as_words((-entry for entry in noisy), lanes):
            await bench.put(ctx, core.noisy, word)
        for _ in range(2):
            assert bytes([await bench.get(ctx, core.o) for _ in given]) == message.decode(
                lattice, noisy
            )
        for byte in given:
            await bench.put(ctx, core.i, byte)
        words = [await bench.get(ctx, core.encoded) for _ in range(SIDE**2 // lanes)]
        assert blocks.as_entries(words, lanes) == message.encode(lattice, given)

    bench.add(user)
    bench.run()


@pytest.mark.parametrize("aes", [False, True], ids=["SHAKE", "AES"])
@pytest.mark.parametrize("profile", PROFILES.values(), ids=PROFILES)
def test_the_expander(profile, aes):
    lattice, seed = replace(LATTICES[640], aes=aes), bytes(range(16))
    found = blocks.expander(lattice, seed, profile).run(stall=0.3).value
    assert found == expander.expand(lattice, seed).list()


def test_a_row_of_two_blocks_takes_two_permutations_and_a_cycle():
    lattice, seed = replace(LATTICES[640], n=96), bytes(16)
    result = blocks.expander(lattice, seed, FAST).run()
    assert result.value == expander.expand(lattice, seed).list()
    assert result.cycles <= 96 // 4 * (2 * 24 + 1) + 32


@pytest.mark.parametrize("profile", [PROFILES[name] for name in ("1x2", "1x4", "4x4")])
def test_aes_is_never_kept_waiting(profile):
    lattice = replace(LATTICES[640], n=32, aes=True)
    cycles = blocks.expander(lattice, bytes(16), profile).run().cycles
    assert cycles <= 32 * 32 // 8 * 10 // profile.aes_rounds + 64


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"keccak_cores": 8}, "must be 1, 2 or 4"),
        ({"aes_rounds": 4}, "must be 1, 2, 5 or 10"),
        ({"multipliers": 64}, "multipliers must be 128, not 64"),
    ],
)
def test_settings_that_do_not_go_together_are_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        replace(FAST, **changes).tile(LATTICES[640])
