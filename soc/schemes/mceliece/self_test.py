"""The known answers of the firmware's self-test."""

from litepqc.cores.mceliece.params import CODES, ParameterSet

DIGESTS = {
    CODES["mceliece348864"]: 0xF6319573,
    CODES["mceliece460896"]: 0x199D4936,
    CODES["mceliece6688128"]: 0x4BB72C91,
    CODES["mceliece6960119"]: 0x4EEA72B2,
    CODES["mceliece8192128"]: 0xD0869B89,
}
"""What selftest.c must sum up for each code. The tests derive them from the models."""


def constants(params: ParameterSet) -> dict[str, int | str]:
    """The test uses the `f` form, and errors at evenly spaced positions, two to a word."""
    code = params.code
    spacing = code.n // code.t
    return {
        "SELF_TEST_FORM": 1,
        "SELF_TEST_COUNTED_BYTES": 2 * code.t,
        "SELF_TEST_FIRST_WORD": spacing << 16,
        "SELF_TEST_STEP": 2 * spacing * 0x10001,
        **({"SELF_TEST_DIGEST": DIGESTS[code]} if code in DIGESTS else {}),
    }
