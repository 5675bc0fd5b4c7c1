"""Any scheme's engine, perhaps with edits to its source, as Verilog and as a rig's program."""

from functools import cache

from litepqc.soc.engine_verilog import engine_verilog
from tests.rigs import engine
from tests.trust import defects


def verilog(memory, edits=()):
    if edits:
        return defects.edited_engine(memory, edits)
    return engine_verilog(memory).read_text()


@cache
def program(memory, edits=()):
    return engine.build(memory, verilog(memory, edits))
