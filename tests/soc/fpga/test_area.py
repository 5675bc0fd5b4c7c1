import pytest

from litepqc.cores.mceliece.interface import MemoryMap
from litepqc.cores.mceliece.scheme import MCELIECE
from litepqc.soc.engine_verilog import engine_verilog
from litepqc.soc.fpga import area, engine_alone
from litepqc.soc.schemes.mceliece.fit import CORES
from tests import toys

NARROW = MemoryMap(toys.CODES["m7"], toys.PROFILES["narrow"])
UNMASKED = {path: title for path, title in CORES.items() if path not in ("masked", "masks")}


def test_every_core_in_the_list_exists():
    found = set()
    for profile in toys.PROFILES.values():
        verilog = engine_verilog(MemoryMap(toys.CODES["m7"], profile)).read_text()
        inner = area._declarations(MCELIECE.module).findall(verilog)
        found |= {area._path(module) for module in (MCELIECE.module, *inner)}
    assert found >= UNMASKED.keys()


@pytest.mark.slow
def test_the_wrapper_keeps_all_of_the_cores(tmp_path):
    cores = area.core_sizes(NARROW)
    assert cores.keys() == set(UNMASKED.values())
    routed = engine_alone.route_engine(NARROW, tmp_path)
    assert routed.block_rams == sum(size.block_rams for size in cores.values())
    assert routed.flip_flops > 0.95 * sum(size.flip_flops for size in cores.values())
