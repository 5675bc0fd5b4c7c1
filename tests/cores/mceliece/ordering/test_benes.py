# amaranth: UnusedElaboratable=no
import pytest

from litepqc.cores.mceliece.ordering.benes import Network
from litepqc.soc.schemes.mceliece.blocks.ordering import benes
from tests.testbench import assert_right, times


@pytest.mark.parametrize(("m", "lanes"), [(4, 1), (4, 8), (5, 2), (5, 8), (6, 4), (7, 2), (7, 16)])
def test_control_bits_give_their_permutation(m, lanes):
    assert_right(benes(m, lanes))


def test_cycles_do_not_depend_on_the_bits():
    assert len(times(benes(5, 2))) == 1


@pytest.mark.parametrize(("arguments", "cause"), [((3,), "m=3"), ((6, 3), "power of two")])
def test_bad_parameters_are_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        Network(*arguments)
