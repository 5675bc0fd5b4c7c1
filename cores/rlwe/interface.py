"""What a user of the engine sees, beyond the commands and results of `engine.kem_interface`."""

from amaranth.lib import enum

from litepqc.cores.engine.kem_interface import COMMAND, KEM, KemMemory, Operation
from litepqc.cores.rlwe.params import ParameterSet
from litepqc.cores.rlwe.profiles import COUNTS, Profile


class Activity(enum.Flag, shape=16):
    """Several stages may be at work in one cycle. None of them shows a secret."""

    HASH = 1 << 0
    """SHAKE256 takes a message, or gives its hash."""
    PRODUCT = 1 << 1
    """The multiplier takes a factor."""
    SUM = 1 << 2
    """A product leaves the multiplier, and noise is added to it or it is decoded."""


class MemoryMap(KemMemory[ParameterSet, Profile]):
    activity_type, counts = Activity, COUNTS

    def most_cycles(self) -> dict[Operation, int]:
        """Encapsulation is the longest, with two products that each go in and out."""
        mixing: int = 2 * 2 ** COMMAND["length"].width
        cycles = dict.fromkeys(KEM, 5 * self.params.n)
        return cycles | dict.fromkeys([Operation.STIR, Operation.HARVEST], mixing)
