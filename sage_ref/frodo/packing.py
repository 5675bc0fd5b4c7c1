"""Matrix entries as bytes, each with its highest bit first."""

from collections.abc import Iterable

from litepqc.cores.frodo.params import Lattice


def pack(lattice: Lattice, entries: Iterable[int]) -> bytes:
    bits = "".join(f"{int(entry) % 2**lattice.bits:0{lattice.bits}b}" for entry in entries)
    return int(bits, 2).to_bytes(len(bits) // 8)


def unpack(lattice: Lattice, octets: bytes) -> list[int]:
    bits = "".join(f"{octet:08b}" for octet in octets)
    return [int(bits[k : k + lattice.bits], 2) for k in range(0, len(bits), lattice.bits)]
