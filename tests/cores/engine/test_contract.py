import pytest
from amaranth.lib import data, enum

from litepqc.cores.engine.contract import GENERAL_OPERATIONS, Contract, Window
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.interface import RESULT


def contract(operations):
    command = data.StructLayout({"operation": enum.Enum("Operation", operations)})
    return Contract(command, RESULT, Activity, Window(32, 1024, 1024), {})


def test_a_scheme_may_add_operations_but_not_renumber_the_general_ones():
    assert contract(GENERAL_OPERATIONS | {"PROVE": 1}).operation.PROVE.value == 1
    with pytest.raises(ValueError, match="ZEROIZE must be 9"):
        contract(GENERAL_OPERATIONS | {"ZEROIZE": 1})
