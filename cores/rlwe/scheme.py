"""The description of binary Ring-LWE."""

from litepqc.cores.basic_kem import BasicKem
from litepqc.cores.rlwe.interface import Activity, MemoryMap
from litepqc.cores.rlwe.params import PARAMETER_SETS, TOY_SETS, ParameterSet
from litepqc.cores.rlwe.profiles import PROFILES, Profile
from litepqc.cores.scheme import Research


class BinaryRingLwe(BasicKem[ParameterSet, Profile]):
    """It is a [research scheme](research.md#binary-ring-lwe). The random bytes of `ENCAP` are the
    shared secret and then the coins. `DECAP` rejects no ciphertext.
    """

    name, title, number = "rlwe", "Binary Ring-LWE", 5
    sets, toys, profiles = PARAMETER_SETS, TOY_SETS, PROFILES
    memory_type, activity_type = MemoryMap, Activity
    research = Research(
        "binary Ring-LWE is for research only: decryption can fail, "
        "and chosen ciphertexts reveal the key"
    )


RLWE = BinaryRingLwe()
