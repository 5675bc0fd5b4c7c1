"""The engine as a LiteX peripheral."""

from litex.gen import LiteXModule
from litex.soc.integration.soc import SoC, SoCRegion
from litex.soc.interconnect import stream
from litex.soc.interconnect.csr import CSRField, CSRStatus, CSRStorage
from litex.soc.interconnect.csr_eventmanager import EventManager, EventSourcePulse
from migen import If, ResetSignal, Signal

from litepqc.cores.kem.interface import (
    KEM,
    MemoryMap,
    Operation,
    Status,
    engine_signature,
    form_flags,
)
from litepqc.cores.params import CODES, PARAMETER_SETS, ParameterSet
from litepqc.cores.profiles import Profile
from litepqc.soc.bridge import Ports
from litepqc.soc.engine_source import MODULE, code_name, engine_verilog, memory_map, scratch_bytes
from litepqc.soc.litex_versions import allow_commas_in_constants
from litepqc.soc.memory import MemoryPort, Ram, SdramWindow
from litepqc.soc.self_test import DIGESTS


class Accelerator(LiteXModule):
    """The registers and interrupt of an engine that works on the memory behind `port`.

    Attributes:
        engine: The engine's ports. `add_mceliece` puts its Verilog on them.
        noise: Random bytes for `Operation.HARVEST`.
        noise_failed: High if there are none, as it is unless driven.
        awake: Low in cycles in which the engine could do without its clock.
    """

    def __init__(self, memory: MemoryMap, port: MemoryPort, *, enabled: bool) -> None:
        self.memory_map = memory
        self.engine = Ports(engine_signature(memory))
        self.noise = stream.Endpoint([("data", 8)])
        self.noise_failed = Signal(reset=1)
        self.awake = Signal()

        self._add_registers(enabled)
        self._connect_commands()
        self._connect_data(port)

    def set_strap(self, params: ParameterSet) -> None:
        self.strap.fields.semi_systematic.reset = params.semi_systematic
        self.strap.fields.confirm.reset = params.confirm

    def _add_registers(self, enabled: bool) -> None:
        self.public_key = CSRStorage(32, description="Offset of the public key in `buffers`.")
        self.input = CSRStorage(32, description="Offset of the command's input in `buffers`.")
        self.output = CSRStorage(32, description="Offset of the command's output in `buffers`.")
        self.length = CSRStorage(16, description="Bytes of randomness that the command takes.")
        self.command = CSRStorage(
            description="Writing starts a command, unless one is under way.",
            fields=[
                CSRField("operation", 4, description="What to do."),
                CSRField("semi_systematic", description="Make the key of an `f` set."),
                CSRField("confirm", description="Use the ciphertext of a `pc` set."),
                CSRField("supplied", description="Take randomness from `input`."),
            ],
        )
        self.status = CSRStatus(
            description="The state of the engine.",
            fields=[
                CSRField("busy", description="A command or a wipe is under way."),
                CSRField("has_key", description="A secret key is loaded."),
                CSRField("locked", description="`LOCK` has been given since the last wipe."),
                CSRField("code", 4, offset=4, description="The status of the last command."),
            ],
        )
        self.abort = CSRStorage(
            description="Any write ends any command, and wipes as `ZEROIZE` does."
        )
        self.attempts = CSRStatus(16, description="Attempts that the last command made.")
        self.cycles = CSRStatus(
            32, description="Cycles that the last command took, stalls and all."
        )
        self.strap = CSRStatus(
            description="What the SoC was made for. The engine serves every form.",
            fields=[
                CSRField("semi_systematic", description="An `f` set."),
                CSRField("confirm", description="A `pc` set."),
                CSRField("quick_start", description="Skip the self-test at boot."),
            ],
        )
        self.enable = CSRStorage(
            description="Write 1 when the SDRAM works. The engine then leaves reset for good, and "
            "wipes its records. Without SDRAM it does so by itself."
        )
        self.ev = EventManager()
        self.ev.done = EventSourcePulse(description="A command has ended.")
        self.ev.finalize()

        released = Signal(reset=enabled)
        self.sync += If(self.enable.storage, released.eq(1))
        self.comb += self.engine["rst"].eq(ResetSignal() | ~released)

    def _connect_commands(self) -> None:
        engine, running = self.engine, Signal()
        arguments = {field.name: field for field in self.command.fields.fields}
        for name in ("public_key", "input", "output", "length"):
            arguments[name] = getattr(self, name).storage
        self.comb += [engine["command.payload", name].eq(x) for name, x in arguments.items()]

        self.sync += [
            If(engine["command.ready"] & ~engine["rst"], engine["command.valid"].eq(0)),
            If(self.command.re & ~running, engine["command.valid"].eq(1), running.eq(1)),
            If(
                engine["result.valid"],
                running.eq(0),
                self.status.fields.code.eq(engine["result.payload", "status"]),
                self.attempts.status.eq(engine["result.payload", "attempts"]),
                self.cycles.status.eq(engine["result.payload", "cycles"]),
            ),
        ]
        busy = running | self.command.re | self.abort.re | engine["busy"]
        self.comb += [
            engine["result.ready"].eq(1),
            self.ev.done.trigger.eq(engine["result.valid"]),
            engine["abort"].eq(self.abort.re),
            self.status.fields.busy.eq(busy),
            self.status.fields.has_key.eq(engine["has_key"]),
            self.status.fields.locked.eq(engine["locked"]),
        ]

        was_awake = Signal(reset=1)  # The engine needs one more edge to see its inputs fall.
        needed = busy | engine["rst"] | engine["result.valid"]
        self.sync += was_awake.eq(needed)
        self.comb += self.awake.eq(needed | was_awake)

    def _connect_data(self, port: MemoryPort) -> None:
        engine = self.engine
        self.comb += [
            port.request.valid.eq(engine["memory.request.valid"] & ~engine["rst"]),
            port.request.data.eq(engine["memory.request.payload", "data"]),
            port.request.address.eq(engine["memory.request.payload", "address"]),
            port.request.write.eq(engine["memory.request.payload", "write"]),
            engine["memory.request.ready"].eq(port.request.ready),
            engine["memory.response.valid"].eq(port.response.valid),
            engine["memory.response.payload"].eq(port.response.data),
            engine["memory.idle"].eq(port.idle),
            engine["noise.valid"].eq(self.noise.valid),
            engine["noise.payload"].eq(self.noise.data),
            self.noise.ready.eq(engine["noise.ready"]),
            engine["noise_failed"].eq(self.noise_failed),
        ]


def add_mceliece(
    soc: SoC,
    params: ParameterSet,
    profile: Profile,
    *,
    operations: tuple[Operation, ...] = KEM,
    sdram_base: int | None = None,
    instantiate: bool = True,
) -> Accelerator:
    """Adds the peripheral `mceliece`, its interrupt, its constants and the region `buffers`.

    If the SoC has LiteDRAM as `sdram`, the engine's memory begins at byte `sdram_base` of it. By
    default that is the end of `main_ram`, which is halved if it leaves no room. Without SDRAM it is
    a RAM of over 2 MiB, which suits simulation. Drive `noise` and `noise_failed` of the result if
    there is a noise source.

    Without `instantiate`, the caller connects an engine to `Accelerator.engine`.
    """
    sdram = getattr(soc, "sdram", None)
    width = sdram and sdram.crossbar.controller.data_width
    memory = memory_map(params.code, profile, width, operations)
    size, shared = memory.total_bytes, memory.buffer_bytes
    if sdram:
        store = SdramWindow(sdram.crossbar, _place(soc, memory, sdram_base), size, shared)
    else:
        store = Ram(size, shared, profile.port_width)
    soc.mceliece_memory = store
    soc.bus.add_slave("buffers", store.bus, SoCRegion(size=shared, cached=False))

    soc.mceliece = accelerator = Accelerator(memory, store.port, enabled=not sdram)
    accelerator.set_strap(params)
    if soc.irq.enabled:
        soc.irq.add("mceliece", use_loc_if_exists=True)
    allow_commas_in_constants()
    for name, value in _constants(params, memory).items():
        soc.add_constant(f"MCELIECE_{name}", value)
    if instantiate:
        soc.platform.add_source(str(engine_verilog(memory)))
        accelerator.specials += accelerator.engine.instance(MODULE)
    return accelerator


def _place(soc: SoC, memory: MemoryMap, base: int | None) -> int:
    """Checks `base`, or chooses one."""
    crossbar, main_ram = soc.sdram.crossbar, soc.bus.regions.get("main_ram")
    capacity = memory.word_bytes << (crossbar.rca_bits + crossbar.bank_bits - crossbar.rank_bits)
    if base is None and main_ram and main_ram.size_pow2 >= capacity >= 2 * memory.total_bytes:
        main_ram.size = main_ram.size_pow2 = capacity // 2
    lowest = main_ram.size_pow2 if main_ram else 0
    base = lowest if base is None else base
    if base < lowest:
        raise ValueError(f"main_ram covers {lowest:#x} bytes, so sdram_base cannot be {base:#x}")
    if base % memory.word_bytes or base + memory.total_bytes > capacity:
        raise ValueError(
            f"the engine's {memory.total_bytes:#x} bytes at {base:#x} are not whole words "
            f"within an SDRAM of {capacity:#x} bytes"
        )
    return base


def _constants(params: ParameterSet, memory: MemoryMap) -> dict[str, int | str]:
    name, code = code_name(params), memory.code
    return {
        "NAME": name,
        "SET": params.name,
        "SET_FLAGS": form_flags(params),
        "CIPHERTEXT_BYTES": params.ciphertext_bytes,
        "SCRATCH_BYTES": scratch_bytes(code),
        **{f"HAS_{each.name}": int(each in memory.operations) for each in KEM},
        "PROFILE": memory.profile.name,
        "CODE_LENGTH": code.n,
        "ERRORS": code.t,
        "ROWS": code.mt,
        "ROW_BYTES": code.row_bytes,
        "ROW_STRIDE": memory.row_stride,
        "SYNDROME_BYTES": code.syndrome_bytes,
        "SECRET_KEY_BYTES": code.secret_key_bytes,
        "DRAW_BYTES": code.draw_bytes,
        "HAS_CONFIRM": int(f"{name}pc" in PARAMETER_SETS or name not in CODES),
        **({"SELF_TEST_DIGEST": DIGESTS[code]} if code in DIGESTS else {}),
        **{f"OP_{operation.name}": operation.value for operation in Operation},
        **{f"STATUS_{status.name}": status.value for status in Status},
    }
