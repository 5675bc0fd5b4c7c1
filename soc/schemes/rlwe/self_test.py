"""The known answers of the firmware's self-test."""

from litepqc.cores.rlwe.params import ParameterSet

DIGESTS = {
    "BinaryRingLWE-64": 0xCBD4D146,
    "BinaryRingLWE-256": 0xC8BA4568,
    "BinaryRingLWE-512": 0x85A5BA51,
}
"""What selftest.c must sum up for each set. The tests derive them from the model."""


def constants(params: ParameterSet) -> dict[str, int | str]:
    return {"SELF_TEST_DIGEST": DIGESTS[params.name]} if params.name in DIGESTS else {}
