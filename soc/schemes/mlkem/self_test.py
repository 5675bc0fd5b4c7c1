"""The known answers of the firmware's self-test."""

from litepqc.cores.mlkem.params import ParameterSet

DIGESTS = {
    "ML-KEM-256": 0x57CCF20E,
    "ML-KEM-512": 0xFDDF9EB5,
    "ML-KEM-768": 0x3237AD84,
    "ML-KEM-1024": 0x3608013C,
}
"""What selftest.c must sum up for each set. The tests derive them from the model."""


def constants(params: ParameterSet) -> dict[str, int | str]:
    return {"SELF_TEST_DIGEST": DIGESTS[params.name]} if params.name in DIGESTS else {}
