from litepqc.soc.schemes.xmss.blocks import sha256
from tests.testbench import assert_right


def test_messages_around_the_ends_of_blocks_and_from_saved_states():
    assert_right(sha256(), trials=21)
