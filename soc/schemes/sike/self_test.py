"""The known answers of the firmware's self-test."""

from litepqc.cores.sike.params import ParameterSet

DIGESTS = {
    "SIKEp16": 0xF01073E5,
    "SIKEp25": 0xC820D1DA,
    "SIKEp434": 0x56B47FEC,
    "SIKEp503": 0x9627B743,
    "SIKEp610": 0xC44F99F0,
    "SIKEp751": 0xD4FB7957,
}
"""What selftest.c must sum up for each set. The tests derive them from the model."""


def constants(params: ParameterSet) -> dict[str, int | str]:
    return {"SELF_TEST_DIGEST": DIGESTS[params.name]} if params.name in DIGESTS else {}
