"""The known answers of the firmware's self-test."""

from litepqc.cores.qtesla.params import ParameterSet

DIGESTS = {"qTESLA-64": 0x575DAF56, "qTESLA-p-I": 0x3D79C38F, "qTESLA-p-III": 0x38EF5101}
"""What selftest.c must sum up for each set. The tests derive them from the model."""


def constants(params: ParameterSet) -> dict[str, int | str]:
    return {"SELF_TEST_DIGEST": DIGESTS[params.name]} if params.name in DIGESTS else {}
