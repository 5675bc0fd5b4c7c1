"""The toy engines that the promises are checked on."""

from dataclasses import replace
from functools import cache

from litepqc.cores.mceliece.interface import MemoryMap
from litepqc.soc.engine_verilog import engine_verilog
from tests import toys
from tests.rigs import engine
from tests.trust import defects

DESIGNS = {
    # Between them they have every kind of RAM and both forms of each core that has two.
    "wide": MemoryMap(
        toys.CODES["m7"], replace(toys.PROFILES["wide"], fft_lanes=16), engine.BUFFER_BYTES
    ),
    "narrow": MemoryMap(toys.CODES["m7"], toys.PROFILES["narrow"], engine.BUFFER_BYTES),
}


def verilog(memory, edits=()):
    if edits:
        return defects.edited_engine(memory, edits)
    return engine_verilog(memory).read_text()


@cache
def program(memory, edits=()):
    return engine.build(memory, verilog(memory, edits))


def start(memory, defect=None):
    """A rig with an engine that has this one of `defects.ENGINE`, if any."""
    edits = defects.all_engine_defects() if defect else ()
    rig = engine.EngineRig(program(memory, edits), memory)
    if defect:
        defects.switch_on(rig, defect)
    return rig
