"""What a user of the engine sees, beyond the commands and results of `engine.kem_interface`."""

from amaranth.lib import enum

from litepqc.cores.engine.kem_interface import COMMAND, KemMemory, Operation
from litepqc.cores.sike import multiplier
from litepqc.cores.sike.params import ParameterSet
from litepqc.cores.sike.profiles import COUNTS, Profile
from litepqc.cores.sike.radix import Radix

_CYCLES_A_BYTE = 4
"""A bound for the hash, whose core is the small and slow one."""
_PRODUCTS = 48
"""With b bits in p, a walk lasts no longer than so many times b·log b products."""


class Activity(enum.Flag, shape=16):
    """Neither stage shows a secret."""

    HASH = 1 << 0
    """SHAKE256 takes a message, or gives its hash."""
    WALK = 1 << 1
    """The processor works on a ladder, on isogenies or on a division."""


class MemoryMap(KemMemory[ParameterSet, Profile]):
    activity_type, counts = Activity, COUNTS

    def most_cycles(self) -> dict[Operation, int]:
        """They are estimates, since the schedules are too slow to make for every command."""
        bits, period = self.params.p.bit_length(), multiplier.period(Radix.of(self.params))
        walk = _PRODUCTS * bits * bits.bit_length() * period // self.profile.multipliers
        copying = _CYCLES_A_BYTE * self.params.secret_key_bytes
        mixing: int = _CYCLES_A_BYTE * 2 ** COMMAND["length"].width
        return {
            **dict.fromkeys(Operation, copying),
            Operation.KEYGEN: walk,
            **dict.fromkeys([Operation.ENCAP, Operation.DECAP], 2 * walk),
            **dict.fromkeys([Operation.STIR, Operation.HARVEST], mixing),
        }
