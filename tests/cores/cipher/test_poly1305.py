from random import Random

import pytest
from cryptography.hazmat.primitives import poly1305

from litepqc.cores.cipher.poly1305 import Poly1305
from litepqc.cores.common.bits import cut, joined
from litepqc.sage_ref import chacha20_poly1305 as model
from tests.testbench import Bench

ONES, MODULUS = 2**128 - 1, 2**130 - 5
LARGEST_R = 0x0FFFFFFC_0FFFFFFC_0FFFFFFC_0FFFFFFF
SLOW_CARRIES = [0xB9435E50D79435E3, 0x01_CD79435E50D79433, 0]
RFC_8439 = {  # Those of appendix A.3 that are whole blocks: r, s, the blocks and the tag.
    5: (2, 0, [ONES], 3),
    6: (2, ONES, [2], 3),
    7: (1, 0, [ONES, ONES - 15, 0x11], 5),
    8: (1, 0, [ONES, ONES // 255 * 0xFE - 3, ONES // 255], 0),
    9: (2, 0, [ONES - 2], ONES - 5),
    10: (2**66 + 1, 0, [*SLOW_CARRIES, 1], 0x55 << 64 | 0x14),
    11: (2**66 + 1, 0, SLOW_CARRIES, 0x13),
}


def tag_of(key, message, stall=0.0):
    core, words = Poly1305(), cut(message, 4)
    bench = Bench(core, stall=stall)
    bench.send(core.key, cut(key, 4))
    bench.send(core.i, [{"word": w, "last": k == len(words)} for k, w in enumerate(words, 1)])
    given = bench.receive(core.o, 4)
    bench.run()
    return joined(given, 4)


@pytest.mark.parametrize(("r", "s", "blocks", "tag"), RFC_8439.values(), ids=map(str, RFC_8439))
def test_the_rfcs_vectors(r, s, blocks, tag):
    key, message = joined([r, s], 16), joined(blocks, 16)
    assert tag_of(key, message) == model.poly1305(key, message) == joined([tag], 16)


@pytest.mark.parametrize("multiple", [1, 2])
@pytest.mark.parametrize("beyond", [-1, 0, 4, 5, 9, 10])
def test_a_sum_beside_a_multiple_of_the_modulus(multiple, beyond):
    """With r = 1, the sum is that of the blocks and of the one above each."""
    count = 4 * multiple - 1
    rest = multiple * MODULUS + beyond - count * 2**128
    blocks = [rest // 2, rest - rest // 2] + [0] * (count - 2)
    assert tag_of(joined([1, 0], 16), joined(blocks, 16)) == joined([beyond % MODULUS & ONES], 16)


@pytest.mark.parametrize("seed", range(4))
def test_the_largest_words_overflow_no_column(seed):
    rng = Random(seed)
    key = joined([LARGEST_R, rng.getrandbits(128)], 16)
    message = joined((ONES - rng.getrandbits(8 * seed) for _ in range(40)), 16)
    assert tag_of(key, message, stall=seed / 5) == poly1305.Poly1305.generate_tag(key, message)
