"""Working memory, and a pool through which cores that never run together share it."""

from collections.abc import Sequence

from amaranth import Cat, Elaboratable, Module, Signal, Value

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.common.ram import ram

BANK_WIDTH = 9
"""A block RAM's ninth bit is usable only in words that are a multiple of this wide."""


class RamPorts:
    """One read and one write port. Each is idle in a cycle in which its method does not apply.

    `data` holds the row last read, from the cycle after the read. It is undefined if that row was
    being written in the same cycle.
    """

    def __init__(self, width: int, depth: int) -> None:
        self.width, self.depth = width, depth
        self.reading, self.writing = Signal(), Signal()
        self.read_address = Signal(range(depth))
        self.write_address = Signal(range(depth))
        self.write_data = Signal(width)
        self.data = Signal(width)

    def read(self, m: Module, address: Value, enable: Value | int = 1) -> None:
        m.d.comb += [self.reading.eq(enable), self.read_address.eq(address)]

    def write(self, m: Module, address: Value, data: Value, enable: Value | int = 1) -> None:
        m.d.comb += [
            self.writing.eq(enable),
            self.write_address.eq(address),
            self.write_data.eq(data),
        ]


def _store(m: Module, width: int, depth: int, *, zero_in_reset: bool = False) -> RamPorts:
    """The ports of a new memory."""
    memory = ram(width, depth, zero_in_reset=zero_in_reset)
    m.submodules += memory
    ports, read, write = RamPorts(width, depth), memory.read_port(), memory.write_port()
    m.d.comb += [
        read.en.eq(ports.reading),
        read.addr.eq(ports.read_address),
        ports.data.eq(read.data),
        write.en.eq(ports.writing),
        write.addr.eq(ports.write_address),
        write.data.eq(ports.write_data),
    ]
    return ports


class Ram(RamPorts, Elaboratable):
    """`depth` rows of `width` bits, in pages that are its own unless a `Scratch` lends them.

    `zero_in_reset` is as for `ram`.
    """

    def __init__(self, width: int, depth: int, *, zero_in_reset: bool = False) -> None:
        super().__init__(width, depth)
        self.zero_in_reset = zero_in_reset
        self.page_bits = depth.bit_length() - 1
        self.borrowed: list[list[RamPorts]] = []
        """For each of the first pages, the banks that lie side by side in it."""

    def elaborate(self, platform: object) -> Module:
        m = Module()
        size = 1 << self.page_bits
        pages = self.borrowed + [
            [_store(m, self.width, min(size, self.depth - at), zero_in_reset=self.zero_in_reset)]
            for at in range(len(self.borrowed) * size, self.depth, size)
        ]

        page_read = Signal(range(len(pages)))
        with m.If(self.reading):
            m.d.sync += page_read.eq(self.read_address[self.page_bits :])

        for number, banks in enumerate(pages):
            writing = self.writing & (self.write_address[self.page_bits :] == number)
            for k, bank in enumerate(banks):
                bank.read(m, self.read_address, self.reading)
                bank.write(m, self.write_address, self.write_data[k * bank.width :], writing)
            with m.If((page_read == number) if number else 1):
                m.d.comb += self.data.eq(Cat(bank.data for bank in banks))
        return m


class Scratch(Elaboratable):
    """Banks of `depth` rows, as many as the most demanding of its borrowers needs.

    Give it to the constructor of each borrower, and then add it to the design once, anywhere. A
    borrower must be idle, with nothing stored that it still needs, whenever another one is active.
    A bank follows whichever borrower enables a port, so nothing has to select between them.
    """

    def __init__(self, depth: int) -> None:
        if depth < 2 or depth & depth - 1:
            raise ValueError(f"a bank's depth must be a power of two from 2 up, not {depth}")
        self.depth = depth
        self._users: list[list[RamPorts]] = []  # For each bank.
        self._elaborated = False

    def lend(self, rams: Sequence[Ram], *, default: bool = False) -> None:
        """Backs the `rams` of one borrower with separate banks, less any partial page at the end.

        The enables of the `default` borrower steer no multiplexer, so they may arrive late.
        """
        if self._elaborated:
            raise ValueError("the scratch pool is already elaborated: construct its users first")
        ports: list[RamPorts] = []
        for paged in rams:
            paged.page_bits = self.depth.bit_length() - 1
            for _ in range(max(1, paged.depth // self.depth)):
                count = ceil_div(paged.width, BANK_WIDTH)
                paged.borrowed.append([RamPorts(BANK_WIDTH, self.depth) for _ in range(count)])
                ports += paged.borrowed[-1]
        self._users += [[] for _ in ports[len(self._users) :]]
        for users, user in zip(self._users, ports, strict=False):
            users.insert(0 if default else len(users), user)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        self._elaborated = True
        for users in self._users:
            bank = _store(m, BANK_WIDTH, self.depth)
            for k, user in enumerate(users):
                with m.If(user.reading if k else 1):
                    bank.read(m, user.read_address, user.reading)
                with m.If(user.writing if k else 1):
                    bank.write(m, user.write_address, user.write_data, user.writing)
                m.d.comb += user.data.eq(bank.data)
        return m
