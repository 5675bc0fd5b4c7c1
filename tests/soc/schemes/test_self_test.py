import pytest

from litepqc.cores.mceliece.params import CODES
from litepqc.soc.schemes.mceliece.self_test import DIGESTS
from tests.trust.cases import self_test_digest


@pytest.mark.slow
@pytest.mark.parametrize("code", CODES.values(), ids=CODES)
def test_the_known_answers_are_the_models(code):
    assert DIGESTS[code] == self_test_digest(code)
