"""The chain and the leaf alone, with one job after another."""

from dataclasses import replace

import pytest

from litepqc.cores.xmss.params import TOY_SETS
from litepqc.cores.xmss.profiles import SMALL
from litepqc.soc.schemes.xmss.blocks import chain, leaf
from tests.testbench import assert_right

TOY = TOY_SETS["XMSS-SHA2_2_256"]


def test_a_chain_keeps_its_saved_state_until_it_is_reseeded():
    assert_right(chain(TOY), trials=5)


@pytest.mark.parametrize("lanes", [3, pytest.param(67, marks=pytest.mark.slow)])
def test_a_leaf_keeps_its_saved_states_until_it_is_reseeded(lanes):
    assert_right(leaf(TOY, replace(SMALL, lanes=lanes)), trials=3, simulator="verilator")
