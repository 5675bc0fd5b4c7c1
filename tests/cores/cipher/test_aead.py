# amaranth: UnusedElaboratable=no
"""Opening, wrong tags and stalls are among the trials of the core's `Block`."""

from random import Random

import pytest
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from litepqc.cores.sim.general import chacha20_poly1305
from litepqc.sage_ref.mceliece import blocks


def test_the_rfcs_example():
    """It is that of section 2.8.2 of RFC 8439."""
    given = (
        bytes(range(0x80, 0xA0)),
        bytes.fromhex("070000004041424344454647"),
        b"Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the "
        b"future, sunscreen would be it.",
        bytes.fromhex("50515253c0c1c2c3c4c5c6c7"),
    )
    sealed = chacha20_poly1305(*given).run().value
    assert sealed == blocks.chacha20_poly1305(*given)
    assert sealed[:16].hex() == "d31a8d34648e60db7b86afbc53ef7ec2"
    assert sealed[-16:].hex() == "1ae10b594f09e26a7e902ecbd0600691"


def test_a_long_message_takes_the_same_time_whatever_it_says():
    rng, cycles = Random(0), set()
    for fill in (rng.randbytes, bytes):
        key, nonce, message = fill(32), fill(12), fill(1441)
        result = chacha20_poly1305(key, nonce, message).run()
        assert result.value == ChaCha20Poly1305(key).encrypt(nonce, message, None)
        cycles.add(result.cycles)
    assert len(cycles) == 1


@pytest.mark.parametrize(
    ("sizes", "cause"), [((16, 12, 0), "key"), ((32, 8, 0), "nonce"), ((32, 12, 2**16), "65535")]
)
def test_a_wrong_size_is_named(sizes, cause):
    with pytest.raises(ValueError, match=cause):
        chacha20_poly1305(*map(bytes, sizes))
