"""Binary Ring-LWE's names. Any bytes are a secret key, so there is nothing to check in one."""

import re

from litepqc.cores.rlwe.params import ParameterSet
from litepqc.cores.rlwe.scheme import RLWE
from litepqc.sw.host.schemes.conventions import KemConventions


class BinaryRingLwe(KemConventions[ParameterSet]):
    def claims(self, name: str) -> bool:
        return bool(re.search(r"(?i)r(ing)?[-_. ]?lwe", name))


CONVENTIONS = BinaryRingLwe(RLWE)
