"""The link's way over Ethernet: LiteEth's MAC, the sealing core, and the firmware's registers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from liteeth.mac.core import LiteEthMACCore
from litex.build.generic_platform import GenericPlatform
from litex.gen import LiteXModule
from litex.soc.interconnect.csr import CSR, CSRField, CSRStatus, CSRStorage
from litex.soc.interconnect.stream import Buffer, ClockDomainCrossing
from migen import Cat, ClockDomainsRenamer, If, Mux, ResetSignal, Signal
from migen.fhdl.bitcontainer import log2_int

from litepqc.cores.network.port import Port
from litepqc.soc.bridge import to_verilog
from litepqc.soc.engine_verilog import network_version
from litepqc.soc.fpga.ecp5 import without_zeroed_rams
from litepqc.soc.migen_ports import Ports
from litepqc.soc.peripherals.memory import MemoryPort
from litepqc.soc.toolchain.cache import cached, code_version

MODULE = "network_port"
_ENGINE_OFFSET = 28
_CROSSING_WORDS = 16


class NetworkPort(LiteXModule):
    """Joins `phy` to the engines' shared buffers, each behind one of `memories`.

    The memories must have words of one width. A message that arrives may have `data_bytes`.
    """

    def __init__(
        self,
        platform: GenericPlatform,
        phy: Any,  # noqa: ANN401 - any of LiteEth's
        memories: Sequence[MemoryPort],
        data_bytes: int,
    ) -> None:
        self.width = len(memories[0].request.data)
        self._within = max(len(memory.request.address) for memory in memories)
        sizes = self._within + (len(memories) - 1).bit_length(), self.width, data_bytes
        self._core = core = Ports(Port.signature_for(*sizes[:2]))
        platform.add_source(str(_verilog(*sizes)))
        self.specials += core.instance(MODULE)
        self.comb += core["rst"].eq(ResetSignal())

        self._add_mac(phy)
        self._add_registers()
        self._connect_registers()
        self._connect_memories(memories)

    def _add_mac(self, phy: Any) -> None:  # noqa: ANN401
        """Our frames are whole words, and none is short enough to need padding.

        As little as can be runs on the PHY's clock, since an ECP5 barely reaches 125 MHz. For that
        reason a register also parts the crossing's way out from the handshakes behind it.
        """
        queues: dict[str, Any] = {"tx_cdc_depth": _CROSSING_WORDS, "rx_cdc_depth": _CROSSING_WORDS}
        queues |= {"tx_cdc_buffered": True, "rx_cdc_buffered": True}
        self.mac = mac = LiteEthMACCore(
            phy, 32, with_sys_datapath=True, with_padding=False, **queues
        )
        self.autocsr_exclude = {"mac"}
        stages: list[Any] = mac.tx_datapath.pipeline
        [place] = (k for k, each in enumerate(stages) if isinstance(each, ClockDomainCrossing))
        register = Buffer(mac.sink.description, pipe_valid=True, pipe_ready=True)
        mac.register = ClockDomainsRenamer("eth_tx")(register)
        stages.insert(place + 1, register)

        core, arriving, leaving = self._core, mac.source, mac.sink
        self.comb += [
            core["arriving.valid"].eq(arriving.valid),
            core["arriving.payload"].eq(Cat(arriving.data, arriving.last, arriving.error != 0)),
            arriving.ready.eq(core["arriving.ready"]),
            leaving.valid.eq(core["leaving.valid"]),
            Cat(leaving.data, leaving.last).eq(core["leaving.payload"]),
            leaving.last_be.eq(leaving.last << 3),
            core["leaving.ready"].eq(leaving.ready),
        ]

    def _add_registers(self) -> None:
        in_order = "Its first byte is the lowest."
        self.ip = CSRStorage(32, write_from_dev=True, description=f"Our address. {in_order}")
        self.port = CSRStorage(16, write_from_dev=True, description=f"Our UDP port. {in_order}")
        # Each write gives one of these a word, and none can be read back.
        self.key, self.reply = CSR(32, name="key"), CSR(32, name="reply")
        self.control = CSRStorage(
            description="Each bit acts once, when it is written as 1.",
            fields=[
                CSRField("forget", pulse=True, description="End the session, and wipe its keys."),
                CSRField("taken", pulse=True, description="Go on to the next request."),
                CSRField("allow", pulse=True, description="Write the host's data to the block."),
                CSRField("erase", pulse=True, description="Write zeros to the block."),
                CSRField("send", pulse=True, description="Send the block to the host."),
                CSRField("sequence", 16, offset=16, description="That of those data."),
            ],
        )
        self.address = CSRStorage(
            description="Where the block begins.",
            fields=[
                CSRField("offset", _ENGINE_OFFSET, description="In bytes, and in whole words."),
                CSRField("engine", 4, description="Whose buffers it is in, counted from 0."),
            ],
        )
        words = len(self._core["left"])
        self.words = CSRStorage(words, description="The block's length, in words of 32 bits.")
        self.left = CSRStatus(words, description="The words that the host has yet to write.")
        self.status = CSRStatus(
            description="The state of the session.",
            fields=[
                CSRField("keyed", description="`key` has been given its 16 words."),
                CSRField("asked", description="`head`, `length` and `offset` hold a request."),
                CSRField("replying", description="The 5 words of `reply` have not yet left."),
                CSRField("sending", description="A block has not yet left."),
                CSRField("writing", description="A block is not yet whole in the memory."),
            ],
        )
        self.head = CSRStatus(32, description="The request's kind, target and sequence.")
        self.length = CSRStatus(32, description="The request's length.")
        self.offset = CSRStatus(32, description="The request's offset.")

    def _connect_registers(self) -> None:
        core, control, status = self._core, self.control.fields, self.status.fields
        place = self.address.fields
        word = place.offset[log2_int(self.width // 8) :][: self._within]
        self.comb += [
            core["address"].eq(Cat(self.ip.storage, self.port.storage)),
            *(
                core[name].eq(getattr(control, name))
                for name in ("forget", "allow", "erase", "send")
            ),
            core["transfer", "address"].eq(Cat(word, place.engine)),
            core["transfer", "words"].eq(self.words.storage),
            core["transfer", "sequence"].eq(control.sequence),
            core["request.ready"].eq(control.taken),
            Cat(self.head.status, self.length.status, self.offset.status).eq(
                core["request.payload"]
            ),
            self.left.status.eq(core["left"]),
            status.asked.eq(core["request.valid"]),
        ]
        for name in ("keyed", "replying", "sending", "writing"):
            self.comb += getattr(status, name).eq(core[name])
        for name, register in {"key": self.key, "reply": self.reply}.items():
            self.comb += [
                core[f"{name}.valid"].eq(register.re),
                core[f"{name}.payload"].eq(register.r),
            ]

    def _connect_memories(self, memories: Sequence[MemoryPort]) -> None:
        """Each has only the address lines for its shared buffers."""
        core, address = self._core, Signal(len(self._core["memory.request.payload", "address"]))
        self.comb += address.eq(core["memory.request.payload", "address"])
        self.comb += core["memory.idle"].eq(Cat(~memory.idle for memory in memories) == 0)
        answer = memories[0].response.data
        for k, memory in enumerate(memories):
            request, chosen = memory.request, (address >> self._within) == k
            self.comb += [
                request.valid.eq(core["memory.request.valid"] & chosen),
                request.address.eq(address),
                request.write.eq(core["memory.request.payload", "write"]),
                request.data.eq(core["memory.request.payload", "data"]),
                If(chosen, core["memory.request.ready"].eq(request.ready)),
            ]
            answer = Mux(memory.response.valid, memory.response.data, answer) if k else answer
        self.comb += [
            core["memory.response.valid"].eq(Cat(each.response.valid for each in memories) != 0),
            core["memory.response.payload"].eq(answer),
        ]


def _verilog(*sizes: int) -> Path:
    def build(folder: Path) -> None:
        text = without_zeroed_rams(to_verilog(Port(*sizes), MODULE))
        (folder / f"{MODULE}.v").write_text(f"/* Port{sizes} */\n{text}")

    key = [sizes, network_version(), code_version("litepqc.soc")]
    return cached("network", key, build) / f"{MODULE}.v"
