import hashlib
import random

import pytest

from litepqc.sage_ref.shake import shake256


@pytest.mark.parametrize("size", [0, 1, 135, 136, 137, 271, 272, 533])
@pytest.mark.parametrize("length", [0, 32, 136, 137, 500])
def test_model_agrees_with_hashlib(size, length):
    message = random.Random(size).randbytes(size)
    assert shake256(message, length) == hashlib.shake_256(message).digest(length)
