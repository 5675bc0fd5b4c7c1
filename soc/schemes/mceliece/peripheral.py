"""Adds the McEliece engine to a LiteX SoC."""

from litex.soc.integration.soc import SoC

from litepqc.cores.mceliece.interface import KEM, Operation
from litepqc.cores.mceliece.params import ParameterSet
from litepqc.cores.mceliece.profiles import Profile
from litepqc.soc.schemes.build import Build
from litepqc.soc.schemes.peripheral import Accelerator, add_engine


def add_mceliece(
    soc: SoC,
    params: ParameterSet,
    profile: Profile,
    *,
    operations: tuple[Operation, ...] = KEM,
    sdram_base: int | None = None,
    clock_domain: str = "sys",
    clock_hz: float | None = None,
    noise: bool = False,
    instantiate: bool = True,
) -> Accelerator:
    """Adds the peripheral `mceliece` and the region `buffers`, as `add_engine` describes."""
    return add_engine(
        soc,
        Build(params, profile, operations),
        sdram_base=sdram_base,
        clock_domain=clock_domain,
        clock_hz=clock_hz,
        noise=noise,
        instantiate=instantiate,
    )
