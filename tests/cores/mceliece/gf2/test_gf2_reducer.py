import gc

import pytest

from litepqc.cores.mceliece.gf2.reducer import Reducer
from litepqc.soc.schemes.mceliece.blocks.keys import gf2_systemizer
from tests.testbench import answer, assert_right


@pytest.mark.parametrize(
    "shape",
    [(3, 4, 2, 4), (9, 31, 2, 8), (13, 40, 4, 16), (24, 59, 4, 16), (17, 23, 8, 32)],
    ids=str,
)
def test_matrices_reduce_or_fail_as_in_the_model(shape):
    block = gf2_systemizer(*shape)
    assert [answer(block, case)["verdict"][0] for case in block.rare] == [0, 0, 0, 1]
    assert_right(block)


@pytest.mark.filterwarnings("ignore::amaranth.hdl.UnusedElaboratable")
def test_a_matrix_must_be_wider_than_it_is_tall():
    with pytest.raises(ValueError, match="rows < columns"):
        Reducer(32, 32)
    gc.collect()
