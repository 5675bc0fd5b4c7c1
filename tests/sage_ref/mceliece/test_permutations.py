import hashlib
import random
import struct

import pytest

from litepqc.cores.mceliece.params import CODES
from litepqc.sage_ref.mceliece.benes import permutation
from litepqc.sage_ref.mceliece.control_bits import control_bits
from litepqc.sage_ref.mceliece.sort import ordering
from tests import vectors


def test_equal_keys_have_no_ordering():
    assert ordering([7, 2, 9, 4]) == [1, 3, 0, 2]
    assert ordering([7, 2, 9, 7]) is None


@pytest.mark.parametrize("m", range(1, 8))
def test_the_network_undoes_control_bits(m):
    pi = random.Random(m).sample(range(2**m), 2**m)
    assert permutation(control_bits(pi), m) == pi


@pytest.mark.parametrize("name", ["mceliece348864", "mceliece6960119"])
def test_a_known_secret_key_holds_the_control_bits_of_its_seed(name):
    code, secret = CODES[name], bytes.fromhex(vectors.load(name)["records"][0]["sk"])
    field = code.secret_key_fields["control"]
    stream = hashlib.shake_256(b"\x40" + secret[:32]).digest(code.n // 8 + 4 * code.q)
    pi = ordering(struct.unpack_from(f"<{code.q}I", stream, code.n // 8))
    assert control_bits(pi) == secret[field.start : field.stop]
    assert permutation(secret[field.start : field.stop], code.m) == pi
