"""The description of SIKE."""

from litepqc.cores.basic_kem import BasicKem
from litepqc.cores.scheme import AnyMemory, Research
from litepqc.cores.sike.interface import Activity, MemoryMap
from litepqc.cores.sike.params import PARAMETER_SETS, TOY_SETS, ParameterSet
from litepqc.cores.sike.profiles import PROFILES, Profile


class Sike(BasicKem[ParameterSet, Profile]):
    """It is a [broken scheme](research.md#sike). The seed of `KEYGEN` is s and then the scalar,
    and the random bytes of `ENCAP` are the message.
    """

    name, title, number = "sike", "SIKE", 6
    sets, toys, profiles = PARAMETER_SETS, TOY_SETS, PROFILES
    memory_type, activity_type = MemoryMap, Activity
    research = Research(
        "SIKE is broken and protects nothing: anyone can find a secret key from its public key",
        on_every_use=True,
    )

    def constants(self, params: ParameterSet, memory: AnyMemory) -> dict[str, int | str]:
        return {"SEED_BYTES": params.seed_bytes}


SIKE = Sike()
