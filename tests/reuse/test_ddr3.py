import pytest

from litepqc.sw.host.schemes.mceliece import kat
from tests.reuse.ddr3 import ORANGECRAB, exchange

ECPIX5 = [("lambdaconcept_ecpix5", name, 75e6) for name in ("mceliece348864f", "mceliece460896f")]


@pytest.mark.slow
@pytest.mark.parametrize(("target", "name", "hz"), [ORANGECRAB, *ECPIX5])
def test_the_known_answer_holds_on_the_targets_memory(target, name, hz):
    record, made = exchange(target, name, hz)
    assert record.digest == kat.PUBLISHED[name]
    assert made["decap"].shared_secret == record.ss
