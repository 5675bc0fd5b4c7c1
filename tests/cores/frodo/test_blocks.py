# amaranth: UnusedElaboratable=no
from dataclasses import replace
from random import Random

import pytest

from litepqc.cores.frodo.message import Message
from litepqc.cores.frodo.params import SIDE
from litepqc.cores.frodo.profiles import FAST
from litepqc.cores.frodo.sim.words import as_entries, as_words
from litepqc.sage_ref.frodo import message
from litepqc.soc.schemes.frodo import blocks
from tests.cores.frodo.toys import LATTICES, PROFILES
from tests.testbench import Bench, answer, assert_right, times

each_lattice = pytest.mark.parametrize("lattice", LATTICES.values(), ids=LATTICES)
each_width = pytest.mark.parametrize("lanes", [1, 2, 4])


@each_lattice
@each_width
def test_the_sampler_at_each_side_of_each_bound(lattice, lanes):
    block, most = blocks.sampler(lattice, PROFILES[f"1x{lanes}"]), len(lattice.table)
    assert_right(block)
    entries = as_entries(answer(block, "each side of each bound")["o"], lanes)
    assert {most, -most % 2**16} <= set(entries)


@each_lattice
@each_width
@pytest.mark.parametrize("make", [blocks.packer, blocks.unpacker])
def test_packing_and_unpacking_move_a_word_in_each_cycle(lattice, lanes, make):
    assert_right(block := make(lattice, PROFILES[f"1x{lanes}"]))
    assert max(times(block)) <= SIDE * lattice.n // lanes + 2


@each_lattice
@each_width
def test_a_message_is_decoded_at_the_edges_of_rounding_and_encoded(lattice, lanes):
    rng, step = Random(0), 2 ** (lattice.bits - lattice.message_bits)
    noisy = [step * rng.randrange(64) + step // 2 - rng.randrange(2) for _ in range(SIDE**2)]
    given, core = rng.randbytes(lattice.hash_bytes), Message(lattice, lanes)
    bench = Bench(core)

    async def user(ctx):
        for word in as_words((-entry for entry in noisy), lanes):
            await bench.put(ctx, core.noisy, word)
        for _ in range(2):
            assert bytes([await bench.get(ctx, core.o) for _ in given]) == message.decode(
                lattice, noisy
            )
        for byte in given:
            await bench.put(ctx, core.i, byte)
        words = [await bench.get(ctx, core.encoded) for _ in range(SIDE**2 // lanes)]
        assert as_entries(words, lanes) == message.encode(lattice, given)

    bench.add(user)
    bench.run()


@pytest.mark.parametrize("aes", [False, True], ids=["SHAKE", "AES"])
@pytest.mark.parametrize("profile", PROFILES.values(), ids=PROFILES)
def test_the_expander_even_if_the_next_seed_comes_early(profile, aes):
    assert_right(blocks.expander(replace(LATTICES[640], aes=aes), profile), trials=3)


def test_a_row_of_two_blocks_takes_two_permutations_and_a_cycle():
    block = replace(blocks.expander(replace(LATTICES[640], n=96), FAST), rare={})
    assert max(times(block)) <= 96 // 4 * (2 * 24 + 1) + 32


@pytest.mark.parametrize("profile", [PROFILES[name] for name in ("1x2", "1x4", "4x4")])
def test_aes_is_never_kept_waiting(profile):
    block = replace(blocks.expander(replace(LATTICES[640], n=32, aes=True), profile), rare={})
    assert max(times(block)) <= 32 * 32 // 8 * 10 // profile.aes_rounds + 64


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
