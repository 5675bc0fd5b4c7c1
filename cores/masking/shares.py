"""A secret as the XOR of two shares, and the work that needs only one share at a time."""

from collections.abc import Callable, Iterable
from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data


def shared(width: int) -> data.ArrayLayout:
    """Both shares of so many bits, on a port or in a RAM."""
    return data.ArrayLayout(width, 2)


def joined_shares(octets: bytes, size: int) -> bytes:
    """The secret of `size` bytes whose one or two shares lie end to end."""
    first, second = octets[:size], octets[size:].ljust(size, b"\0")
    return bytes(a ^ b for a, b in zip(first, second, strict=True))


class Shared:
    """Nothing here brings the two `shares` together. Only a gate does."""

    def __init__(self, shares: Iterable[Value]) -> None:
        self.shares = [*shares]

    @classmethod
    def public(cls, value: Value) -> "Shared":
        return cls([value, Const(0, len(value))])

    @classmethod
    def signal(cls, width: int, name: str) -> "Shared":
        return cls(Signal(width, name=f"{name}_share_{k}") for k in range(2))

    def map(self, linear: Callable[[Value], Value]) -> "Shared":
        """Any function of this that is `linear` over GF(2)."""
        return Shared(map(linear, self.shares))

    def map_with(self, other: "Shared", linear: Callable[[Value, Value], Value]) -> "Shared":
        """Any function of this and the `other` that is `linear` over GF(2)."""
        return Shared(map(linear, self.shares, other.shares))

    def __len__(self) -> int:
        return len(self.shares[0])

    def __getitem__(self, bits: int | slice) -> "Shared":
        return Shared(share[bits] for share in self.shares)

    def __xor__(self, other: "Shared | Value | int") -> "Shared":
        """A public value goes into the first share."""
        if isinstance(other, Shared):
            return self.map_with(other, Value.__xor__)
        return Shared([self.shares[0] ^ other, self.shares[1]])

    def __invert__(self) -> "Shared":
        return Shared([~self.shares[0], self.shares[1]])

    def then(self, higher: "Shared") -> "Shared":
        """These bits, and those above them."""
        return self.map_with(higher, Cat)

    def when(self, condition: Value) -> "Shared":
        """This, or zero unless a public `condition` holds."""
        return Shared(Mux(condition, share, 0) for share in self.shares)

    def refreshed(self, mask: Value) -> "Shared":
        return Shared(share ^ mask for share in self.shares)

    def eq(self, other: "Shared") -> list[Any]:
        return [ours.eq(theirs) for ours, theirs in zip(self.shares, other.shares, strict=True)]

    def registered(self, m: Module, name: str) -> "Shared":
        """This, a cycle later."""
        later = Shared.signal(len(self), name)
        m.d.sync += later.eq(self)
        return later


class Masks:
    """Deals out the bits of `fresh`, which are random and new in every cycle, each only once."""

    def __init__(self, fresh: Value) -> None:
        self._left = fresh

    def take(self, count: int) -> Value:
        if count > len(self._left):
            raise ValueError(f"{count} fresh bits are needed, and only {len(self._left)} are left")
        taken, self._left = self._left[:count], self._left[count:]
        return taken
