"""The whole SoC with its firmware under Verilator, the same in every run, and open to view."""

import json
import os
import re
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from litex.soc.interconnect import wishbone
from migen import Cat, Mux

from litepqc.cores.build import Build
from litepqc.cores.schemes import scheme_of
from litepqc.soc.engine import engines_of, memory_of
from litepqc.soc.engine_verilog import cores_version, network_version
from litepqc.soc.fpga.boards import BOARDS, CLOCK_HZ
from litepqc.soc.schemes.mceliece.self_test import DIGESTS
from litepqc.soc.sim import simulated_soc, verilator
from litepqc.soc.sim.wrappers import PACED, QUICK_START
from litepqc.soc.toolchain import firmware
from litepqc.soc.toolchain.cache import cached, code_version, silent, stored
from litepqc.sw.host import Device, connection
from litepqc.sw.host.wire import link
from litepqc.sw.host.wire.frames import Decoder
from tests.rigs.rig import Rig, compile_rig, mark, mark_state
from tests.trust.cases import self_test_digest

PATIENCE = 100_000_000
PROMPT = b"litepqc> "


class ObservedTarget(simulated_soc.SimulatedTarget):
    """With pins for all that can be seen of it but data, and for one more master."""

    def __init__(self, params, profile, board, ethernet):
        super().__init__([Build(params, profile)], board, None, with_ethernet=ethernet)
        [accelerator] = engines_of(self)
        port, phy = memory_of(self, accelerator).port, self.serial_phy
        request = port.request
        seen = [request.valid, request.ready, request.write, request.address, port.response.valid]
        seen += [phy.sink.valid, phy.sink.ready, phy.source.valid, phy.source.ready]
        seen += [accelerator.status.fields.busy, accelerator.ev.irq]
        if ethernet:
            own = self.network._core
            seen += [own[f"memory.request.{name}"] for name in ("valid", "ready")]
            seen += [self.network.status.status, self.ethphy.sink.valid]
        for bus in self.bus.masters.values():
            seen += [bus.cyc, bus.stb, bus.ack, Mux(bus.cyc, Cat(bus.we, bus.sel, bus.adr), 0)]
        for pins in self.ddrphy.dfi.phases if board else ():
            command = Cat(pins.ras_n, pins.cas_n, pins.we_n)
            seen += [command, Mux(command != 7, Cat(pins.bank, pins.address), 0)]

        def pins(name, widths):
            return simulated_soc._request(self.platform, name, widths)

        probe = pins("probe", {"adr": 30, "cyc": 1, "we": 1, "ack": 1, "dat_r": 32, "dat_w": 32})
        bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.bus.add_master("probe", bus)
        quiet = port.idle & ~request.valid & ~port.response.valid
        if board:  # Nothing may be on its way through the crossing either.
            far = accelerator.engine
            quiet &= far["memory.idle"] & ~far["memory.request.valid"]
        self.comb += [
            pins("observed", len(Cat(seen))).eq(Cat(seen)),
            pins("port_is_quiet", 1).eq(quiet),
            bus.adr.eq(probe.adr),
            bus.cyc.eq(probe.cyc),
            bus.stb.eq(probe.cyc),
            bus.sel.eq(15),
            bus.we.eq(probe.we),
            bus.dat_w.eq(probe.dat_w),
            probe.ack.eq(bus.ack),
            probe.dat_r.eq(bus.dat_r),
        ]


def _elaborate(params, profile, board, ethernet):
    def build(folder):
        code = getattr(params, "code", None)  # FrodoKEM's toy sets have digests of their own.
        toy = {code: self_test_digest(code)} if code and code not in DIGESTS else {}
        with patch.dict(DIGESTS, toy):
            target = ObservedTarget(params, profile, board, ethernet)
        target.write(folder)
        regions = {name: (r.origin, r.size) for name, r in target.bus.regions.items()}
        (folder / "regions.json").write_text(json.dumps(regions))

    versions = [cores_version(params), code_version("litepqc.soc"), Path(__file__)]
    versions += [network_version()] * ethernet
    return cached("observed", [params, profile, board, versions], build)


class Report(NamedTuple):
    cycle: int
    trace: int
    """A hash of all that was observed since power-on, and of the program counter."""
    lowest_sp: int
    """Since the last report."""


class SocRig(Rig):
    """`engine` is Verilog. On a board its clock is `clock_hz`. The noise is always the same.

    With `ethernet` it has that too: a function from the SoC's Verilog to the one to simulate.
    """

    def __init__(
        self,
        params,
        profile,
        board,
        engine,
        *,
        self_test=False,
        paced=False,
        clock_hz=62_500_000,
        ethernet=None,
    ):
        plain = params.plain
        folder = _elaborate(plain, profile, board and BOARDS[board], bool(ethernet))
        tools = verilator.toolchain(silent)
        soc = mark_state((ethernet or str)((folder / "soc.v").read_text()))
        soc = mark(soc, lambda module: re.findall(r"lastStage(?:Pc|IsFiring)\b", module))
        sources = [folder / "accelerator.v", stored("engine.v", mark_state(engine))]
        models = [
            tools.model("soc", [stored("soc.v", soc)], "-O1", silent),
            tools.model("accelerator", sources, "-O1", silent),
        ]
        program = compile_rig("soc.cpp", models, "#define ETHERNET\n" * bool(ethernet))
        super().__init__(program, firmware.build_firmware(folder, silent))
        self.regions = json.loads((folder / "regions.json").read_text())
        self._header = (folder / "generated" / "csr.h").read_text()
        strap = scheme_of(params).form_of(params) | (not self_test) << QUICK_START | paced << PACED
        watched = ("lastStagePc", "lastStageIsFiring", "RegFilePlugin_regFile")
        rates = BOARDS[board].system_hz if board else CLOCK_HZ, clock_hz
        self.ask("power", strap, *rates, *(self.find(rf"\.{name}") for name in watched))

    def send(self, data):
        self.ask("send", data.hex())

    def receive(self, count, patience=PATIENCE):
        return bytes.fromhex(self.ask("receive", count, patience))

    def until_prompt(self):
        text = b""
        while not text.endswith(PROMPT):
            byte = self.receive(1)
            assert byte, f"no prompt after {text!r}"
            text += byte
        return text.removesuffix(PROMPT).decode().replace("\r\n", "\n")

    def command(self, line):
        """The console's answer."""
        self.send(line.encode() + b"\r")
        return self.until_prompt().partition("\n")[2]

    def paste(self, line, text):
        """The answer to a command that reads `text`, which comes at 100,000 bytes a second."""
        for part in (line, *text.splitlines()):
            self.send(part.encode() + b"\r")
            self.ask("run", 500 * len(part))
        return self.until_prompt()

    def reset(self):
        self.ask("hang_up")
        self.flip(self.find("int_rst"))

    def sweep(self, start, size, stride=4):
        """The words that a bus master reads, in hex, or dashes if nothing answers."""
        return re.findall(".{8}", self.ask("sweep", start, size, stride))

    def set_register(self, name, value):
        offset = re.search(rf"CSR_{name.upper()}_ADDR \(CSR_BASE \+ (0x[0-9a-f]+)", self._header)
        self.ask("store", self.regions["csr"][0] + int(offset[1], 16), value)

    def report(self):
        return Report(*map(int, self.ask("report").split()))

    def settle(self):
        """Lets the firmware tidy up, and the serial queues wipe themselves."""
        self.ask("run", 20_000)

    @contextmanager
    def device(self, entropy=bytes(64)):
        """The host's library on the rig's line, with this in place of its operating system's."""
        with (
            patch.object(connection, "Line", lambda *_: RigLine(self)),
            patch.object(connection, "os", wraps=os, urandom=lambda _: entropy),
            patch.object(link, "secrets", randbelow=lambda _: 0),
            Device("rig") as connected,
        ):
            yield connected


class RigLine:
    """A `Line` that waits in simulated time, so that the host never has reason to ping."""

    name, baudrate = "rig", 0

    def __init__(self, rig):
        self._rig, self._decoder = rig, Decoder()

    def send(self, frame):
        self._rig.send(frame.encode())

    def receive(self, seconds):
        while not (frame := self._decoder.take()):
            data = self._rig.receive(self._decoder.wanted)
            assert data, "the SoC has fallen silent"
            self._decoder.feed(data)
        return frame

    def close(self):
        pass
