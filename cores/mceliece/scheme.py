"""The description of Classic McEliece."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from amaranth.utils import ceil_log2

from litepqc.cores.engine.contract import WIDEST_PORT, Contract
from litepqc.cores.errors import BuildError
from litepqc.cores.mceliece.activity import Activity
from litepqc.cores.mceliece.contract import contract_of
from litepqc.cores.mceliece.interface import (
    KEM,
    OPTIONAL,
    MemoryMap,
    Operation,
    Status,
    check_buildable,
)
from litepqc.cores.mceliece.params import CODES, PARAMETER_SETS, Code, ParameterSet
from litepqc.cores.mceliece.profiles import PROFILES, SMALL, Profile
from litepqc.cores.scheme import BufferLayout, Flag, Kem, Operations

_MOST_UNITS = 2**13  # No code is longer, so nothing wider could be kept busy.


def scratch_bytes(code: Code) -> int:
    """The input and the output each have room for a secret key."""
    return max(2**14, 2 ** ceil_log2(code.secret_key_bytes))


def memory_map(
    code: Code, profile: Profile, sdram_width: int | None, operations: Operations = KEM
) -> MemoryMap:
    """The engine's view of memory. Its port is as wide as the SDRAM, if there is one.

    A code that is not in the standard may need a narrower panel, a strip as wide as the port, or
    more than the usual buffers.
    """
    if code not in CODES.values():
        profile = profile.suited_to(code, sdram_width or 0)
    if sdram_width is not None:
        profile = replace(profile, port_width=sdram_width)
        if sdram_width < 16 or (Operation.KEYGEN in operations and not profile.port_fits_strip):
            raise BuildError(
                f"profile {profile.name} needs a memory of 16 bits or more, which divide its "
                f"strip of {profile.strip}, not one of {sdram_width}"
            )
    try:
        check_buildable(operations)
    except ValueError as error:
        raise BuildError(str(error)) from None
    ordered = tuple(operation for operation in Operation if operation in operations)
    memory = MemoryMap(code, profile, operations=ordered)
    needed = memory.public_key_bytes + 2 * scratch_bytes(code)
    return replace(memory, buffer_bytes=max(memory.buffer_bytes, 2 ** ceil_log2(needed)))


class McEliece(Kem[ParameterSet, Profile, MemoryMap]):
    name, title, number = "mceliece", "Classic McEliece", 0
    sets, profiles = PARAMETER_SETS, PROFILES
    memory_type = MemoryMap
    operation_type, status_type, activity_type = Operation, Status, Activity
    flags = (
        Flag("semi_systematic", "Make the key of an `f` set.", "An `f` set."),
        Flag("confirm", "Use the ciphertext of a `pc` set.", "A `pc` set."),
    )
    refusal = "BAD_PADDING", "the ciphertext's padding bits are not zero"

    @property
    def region(self) -> str:
        return "buffers"

    @property
    def optional_operations(self) -> tuple[str, ...]:
        return tuple(operation.name for operation in OPTIONAL)

    def check_together(self, operations: Collection[str]) -> None:
        if own := tuple(each for each in OPTIONAL if each.name in operations):
            check_buildable(own)

    def usual_operations(self, params: ParameterSet) -> Operations:
        return KEM if params.code in CODES.values() else OPTIONAL

    def forms_of(self, params: ParameterSet) -> list[ParameterSet]:
        """Any code has all four, even if it is not in the standard."""
        return [
            ParameterSet(params.code_name + form, params.code, "f" in form, "pc" in form)
            for form in ("", "f", "pc", "pcf")
        ]

    def counts(self, setting: str) -> Sequence[int]:
        if setting in ("strip", "column_lanes"):
            return range(1, _MOST_UNITS + 1)
        most = WIDEST_PORT if setting == "port_width" else _MOST_UNITS
        return [2**k for k in range(most.bit_length())]

    def check_profile(self, profile: Profile, given: Collection[str]) -> None:
        """A wider port rules out key generation, so a file must ask for one and not inherit it."""
        if "port_width" not in given and not profile.port_fits_strip:
            raise ValueError(
                f"port_width is {profile.port_width}: set it to a divisor of strip "
                f"({profile.strip}), or strip to a multiple of it"
            )

    def least_profile(self, sdram_width: int) -> Profile:
        return replace(SMALL, strip=max(SMALL.strip, sdram_width))

    def memory_map(
        self,
        params: ParameterSet,
        profile: Profile,
        sdram_width: int | None,
        operations: Operations,
    ) -> MemoryMap:
        return memory_map(params.code, profile, sdram_width, operations)

    def new_memory(
        self, params: ParameterSet, profile: Profile, operations: Operations
    ) -> MemoryMap:
        return memory_map(params.code, profile, None, operations)

    def contract(self, memory: MemoryMap) -> Contract:
        return contract_of(memory)

    def buffers(self, memory: MemoryMap) -> BufferLayout:
        code = memory.code
        return BufferLayout(scratch_bytes(code), code.row_bytes, memory.row_stride, rows=code.mt)

    def random_bytes(self, params: ParameterSet) -> int:
        return params.code.draw_bytes

    def is_masked(self, memory: MemoryMap) -> bool:
        return memory.is_masked

    def output_bytes(self, params: ParameterSet) -> dict[str, int]:
        bare = {"ENCRYPT": params.code.syndrome_bytes, "DECRYPT": params.code.error_bytes}
        return super().output_bytes(params) | bare

    def sizes(self, memory: MemoryMap) -> list[int]:
        return [memory.code.m, memory.code.t, memory.code.n]

    def constants(self, params: ParameterSet, memory: MemoryMap) -> dict[str, int | str]:
        code = memory.code
        return {
            "CIPHERTEXT_BYTES": params.ciphertext_bytes,
            "CODE_LENGTH": code.n,
            "ERRORS": code.t,
            "SYNDROME_BYTES": code.syndrome_bytes,
            "DRAW_BYTES": code.draw_bytes,
            "SECRET_SHARES": memory.secret_shares,
            "REDUNDANT": int(memory.is_redundant),
        }


MCELIECE = McEliece()
