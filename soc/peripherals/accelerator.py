"""An engine's registers and interrupt, as a LiteX peripheral."""

from collections.abc import Sequence

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from litex.soc.interconnect.csr import CSRField, CSRStatus, CSRStorage
from litex.soc.interconnect.csr_eventmanager import EventManager, EventSourcePulse
from migen import If, ResetSignal, Signal

from litepqc.cores.errors import refusals
from litepqc.cores.scheme import MOST_FLAGS, SUPPLIED_OFFSET, AnyMemory, AnySet, Flag
from litepqc.cores.schemes import scheme_of
from litepqc.soc.migen_ports import Ports
from litepqc.soc.peripherals.crossing import ClockMeter, Crossing
from litepqc.soc.peripherals.memory import MemoryPort

_LINGER = 255  # Cycles in which the crossing has surely settled, and wiped itself.


class Accelerator(LiteXModule):
    """The registers and interrupt of an engine that works on the memory behind `port`.

    Attributes:
        engine: The engine's ports. Its Verilog is still to be put on them.
        domain: The clock domain of those ports. All else is in `sys`.
        noise: Random bytes for `Operation.HARVEST`.
        takes_rings: Whether those come from the SoC's ring oscillators.
        noise_failed: High if there are none, as it is unless driven.
        awake: Low in cycles in which the engine could do without its clock.
    """

    def __init__(self, memory: AnyMemory, port: MemoryPort, *, enabled: bool) -> None:
        self.scheme, self.takes_rings = scheme_of(memory), False
        contract = refusals(memory.profile, lambda: self.scheme.contract(memory))
        self.engine = self._near = Ports(contract.signature)
        self.domain, self._contract = "sys", contract
        self.noise = stream.Endpoint([("data", 8)])
        self.noise_failed = Signal(reset=1)
        self.awake, self._at_work, self._crossing_at_work = Signal(), Signal(), Signal()

        self._add_registers(self.scheme.flags, enabled)
        self._connect_commands()
        self._connect_data(port)

    def set_strap(self, params: AnySet) -> None:
        for form in self.scheme.forms:
            getattr(self.strap.fields, form.name).reset = getattr(params, form.name)

    def move_engine(self, domain: str, sys_hz: int) -> None:
        """Makes `engine` new ports in the clock domain `domain`, behind a `Crossing`."""
        self.crossing = crossing = Crossing(self._contract, self._near, domain)
        self.engine, self.domain = crossing.far, domain
        self.meter = ClockMeter(crossing, sys_hz)
        self.clock_khz = CSRStatus(
            len(self.meter.khz),
            description="Only if the engine has a clock of its own: that clock, as measured in the "
            "200 microseconds after it left reset.",
        )
        left = Signal(max=_LINGER + 1)
        self.sync += If(self._at_work | self.meter.measuring, left.eq(_LINGER)).Elif(
            left != 0, left.eq(left - 1)
        )
        self.comb += [
            self.clock_khz.status.eq(self.meter.khz),
            self._crossing_at_work.eq(left != 0),
        ]

    def _add_registers(self, forms: Sequence[Flag], enabled: bool) -> None:
        self.public_key = CSRStorage(32, description="Offset of the public key in `buffers`.")
        self.input = CSRStorage(32, description="Offset of the command's input in `buffers`.")
        self.output = CSRStorage(32, description="Offset of the command's output in `buffers`.")
        self.length = CSRStorage(16, description="Bytes of randomness that the command takes.")
        self.command = CSRStorage(
            description="Writing starts a command, unless one is under way.",
            fields=[
                CSRField("operation", 4, description="What to do."),
                *(CSRField(form.name, description=form.in_command) for form in forms),
                CSRField(
                    "supplied",
                    offset=SUPPLIED_OFFSET,
                    description="Take randomness from `input`.",
                ),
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
            32, description="Cycles of the engine's clock that the last command took, with stalls."
        )
        self.strap = CSRStatus(
            description="What the SoC was made for. The engine serves every form.",
            fields=[
                *(
                    CSRField(form.name, description=form.in_strap)
                    for form in forms
                    if form.in_strap
                ),
                CSRField(
                    "quick_start",
                    offset=MOST_FLAGS,
                    description="Skip the self-test at boot, and a DDR3's levelling.",
                ),
                CSRField("no_noise", description="No noise source has worked since reset."),
            ],
        )
        self.enable = CSRStorage(
            description="Write 1 when the SDRAM works. The engine then leaves reset for good, and "
            "wipes its records. Without SDRAM it does so by itself."
        )
        self.ev = EventManager()
        self.ev.done = EventSourcePulse(description="A command has ended.")
        self.ev.finalize()

        released, had_noise = Signal(reset=enabled), Signal()
        self.sync += If(~self.noise_failed, had_noise.eq(1))
        self.comb += self.strap.fields.no_noise.eq(~had_noise)
        self.sync += If(self.enable.storage, released.eq(1))
        self.comb += self.engine["rst"].eq(ResetSignal() | ~released)

    def _connect_commands(self) -> None:
        engine, running = self.engine, Signal(name="command_running")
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
        self.sync += was_awake.eq(self._at_work)
        self.comb += [
            self._at_work.eq(busy | engine["rst"] | engine["result.valid"]),
            self.awake.eq(self._at_work | was_awake | self._crossing_at_work),
        ]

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
