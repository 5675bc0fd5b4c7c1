"""The known answers of the firmware's self-test."""

import zlib

from litepqc.cores.xmss.params import ParameterSet
from litepqc.soc.schemes.xmss.one_leaf_key import one_leaf


def constants(params: ParameterSet) -> dict[str, int | str]:
    known = one_leaf(params)
    return {"SELF_TEST_ROOTS": known.roots.hex(), "SELF_TEST_DIGEST": zlib.crc32(known.signature)}
