"""Both memories in Migen's simulator, against a list of words."""

import random

import pytest
from litedram.modules import MT48LC16M16
from litedram.phy.model import SDRAMPHYModel
from migen import Module
from migen.sim import passive, run_simulation

from litepqc.soc.fpga.boards import CLOCK_HZ
from litepqc.soc.peripherals.memory import Ram, SdramWindow
from litepqc.soc.peripherals.sdram import Sdram

SHARED, SIZE = 256, 384


class TinyChip(MT48LC16M16):
    """Few words, and short pages, so that a test crosses banks and rows."""

    nrows, ncols = 16, 8

    def __init__(self):
        super().__init__(CLOCK_HZ, "1:1")
        self.geom_settings.addressbits = 11


class InSdram(Module):
    def __init__(self, width):
        chip = TinyChip()
        phy = SDRAMPHYModel(chip, data_width=width, clk_freq=CLOCK_HZ, we_granularity=0)
        sdram = Sdram(phy, chip)
        window = SdramWindow(sdram.crossbar, 512, SIZE, SHARED)
        self.submodules += phy, sdram, window
        self.comb += sdram.start.storage.eq(1)
        self.port, self.bus = window.port, window.bus


MEMORIES = {
    "ram16": lambda: Ram(SIZE, SHARED, 16),
    "ram32": lambda: Ram(SIZE, SHARED, 32),
    "ram128": lambda: Ram(SIZE, SHARED, 128),
    "sdram16": lambda: InSdram(16),
    "sdram32": lambda: InSdram(32),
    "sdram64": lambda: InSdram(64),
}


def request(port, address, data=None):
    yield port.request.valid.eq(1)
    yield port.request.address.eq(address)
    yield port.request.write.eq(data is not None)
    yield port.request.data.eq(data or 0)
    yield
    while not (yield port.request.ready):
        yield
    yield port.request.valid.eq(0)


def until_idle(port):
    for _ in range(100):
        yield
        if (yield port.idle):
            return
    pytest.fail("the port never became idle")


@pytest.mark.parametrize(
    "kind",
    [
        "ram16",
        "ram32",
        "ram128",
        "sdram16",
        "sdram64",
        pytest.param("sdram32", marks=pytest.mark.slow),
    ],
)
def test_the_port_and_the_bus_share_only_the_first_part(kind):
    dut, rng = MEMORIES[kind](), random.Random(0)
    port, bus = dut.port, dut.bus
    step = len(port.request.data) // 8
    model, expected, responses = bytearray(SIZE), [], []

    def word(offset, size):
        return int.from_bytes(model[offset : offset + size], "little")

    def use_port(offset, write):
        if write:
            model[offset : offset + step] = rng.randbytes(step)
        else:
            expected.append(word(offset, step))
        yield from request(port, offset // step, word(offset, step) if write else None)

    def bench():
        places = [0, SHARED, *rng.sample(range(0, SIZE, step), 6)]
        for offset in places:
            yield from use_port(offset, write=True)
        for _ in range(24):
            yield from use_port(rng.choice(places), write=rng.random() < 0.4)
        yield from until_idle(port)

        # Once the port is idle, the bus sees even its last write.
        for offset in (SHARED - 2 * step, 0):
            yield from use_port(offset, write=True)
        yield from until_idle(port)
        yield bus.sel.eq(0b1111)
        assert (yield from bus.read(0)) == word(0, 4)

        # The model has no byte masks, and a write must leave the words beside it as they were.
        for offset in range(4, step, 4):
            model[offset : offset + 4] = rng.randbytes(4)
            yield from bus.write(offset // 4, word(offset, 4))
            assert (yield from bus.read(offset // 4)) == word(offset, 4)

        # A bus address beyond the shared part wraps round to its start.
        model[:4] = rng.randbytes(4)
        yield from bus.write(SHARED // 4, word(0, 4))
        for offset in (0, SHARED):
            yield from use_port(offset, write=False)
        yield from until_idle(port)
        yield

    @passive
    def receiver():
        while True:
            if (yield port.response.valid):
                responses.append((yield port.response.data))
            yield

    run_simulation(dut, [bench(), receiver()])
    assert responses == expected
