import pytest

from litepqc.sw.figures.targets import WITH_DDR3
from litepqc.sw.host.schemes.mceliece import kat
from tests.reuse.ddr3 import exchange


@pytest.mark.slow
@pytest.mark.parametrize(("target", "name", "hz"), WITH_DDR3.values(), ids=WITH_DDR3)
def test_the_known_answer_holds_on_the_targets_memory(target, name, hz):
    _, record, made = exchange(target, name, hz)
    assert record.digest == kat.PUBLISHED[name]
    assert made["decap"].shared_secret == record.ss
