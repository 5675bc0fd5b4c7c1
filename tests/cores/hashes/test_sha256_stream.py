from hashlib import sha256
from random import Random

import pytest

from litepqc.cores.xmss.sim import blocks


@pytest.mark.parametrize(("prefix", "stall"), [(0, 0), (0, 0.4), (64, 0.4), (128, 0)])
def test_messages_around_the_ends_of_blocks(prefix, stall):
    random = Random(prefix)
    saved, *messages = map(random.randbytes, (prefix, 0, 1, 55, 56, 63, 64, 200))
    digests = blocks.sha256(messages, saved).run(stall=stall).value
    assert digests == b"".join(sha256(saved + message).digest() for message in messages)
