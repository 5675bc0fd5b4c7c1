"""The known answers of the firmware's self-test."""

from litepqc.cores.frodo.params import PARAMETER_SETS, TOY_SETS, ParameterSet

_BY_NAME = {
    "FrodoKEM-32-SHAKE": 0x37062AAE,
    "FrodoKEM-32-AES": 0xCB8F3CAD,
    "FrodoKEM-640-SHAKE": 0xD38F440B,
    "FrodoKEM-640-AES": 0x0E802F23,
    "FrodoKEM-976-SHAKE": 0x3664FF94,
    "FrodoKEM-976-AES": 0x9B98A404,
    "FrodoKEM-1344-SHAKE": 0x5CF3A5EA,
    "FrodoKEM-1344-AES": 0x14829567,
}

DIGESTS = {(PARAMETER_SETS | TOY_SETS)[name].lattice: total for name, total in _BY_NAME.items()}
"""What selftest.c must sum up for each lattice. The tests derive them from the models."""


def constants(params: ParameterSet) -> dict[str, int | str]:
    return {"SELF_TEST_DIGEST": DIGESTS[params.lattice]} if params.lattice in DIGESTS else {}
