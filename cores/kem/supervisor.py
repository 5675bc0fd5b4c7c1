"""Takes commands and gives results, and sees to it that each job ends, and ends with a wipe."""

from amaranth import Module, Signal
from amaranth.lib import data, enum, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.kem.interface import COMMAND, RESULT, MemoryMap, Operation, Status
from litepqc.cores.niederreiter.matgen import geometry
from litepqc.cores.params import ceil_div

FLAGS = data.StructLayout({"has_key": 1, "seeded": 1, "locked": 1})


class Job(wiring.PureInterface):
    """Ports, as the supervisor sees them.

    command: What to do.
    running: While it is low, the program is held in reset.
    attempt: A pulse for each attempt.
    done: A pulse at the program's end, when `status` is valid.
    flags: What outlasts a command. A pulse in `raised` sets one, and only a wipe clears it.
    """

    command: data.View
    running: Signal
    attempt: Signal
    done: Signal
    status: Signal
    flags: data.View
    raised: data.View


class State(enum.Enum, shape=3):
    FORGET = 0
    RUN = 1
    WIPE = 2
    RESULT = 3
    IDLE = 4


def time_limit(memory: MemoryMap) -> int:
    """More than twice the cycles of any command, or of one attempt, if memory never stalls."""
    code, profile = memory.code, memory.profile
    cycles = 8 * (2 ** COMMAND["length"].width + code.m * code.q + memory.public_key_bytes)
    cycles += 4 * code.t * (code.mt + code.t**2)
    if Operation.KEYGEN in memory.operations:
        g = geometry(code, profile)
        words = code.mt * ceil_div(g.panel, profile.port_width) + 8 * g.panel + 32
        cycles += (code.n // g.strip + 4) * (g.panels + g.strip // g.lanes) * (words + g.lanes)
    return 1 << (2 * cycles).bit_length()


class Supervisor(wiring.Component):
    """Runs a `job` for each command, and gives its result once the units are `clean`.

    Reset, ZEROIZE, `abort` and a time-out all lead to the same wipe of the whole engine: first of
    its RAMs, and then a job of ZEROIZE for what lies in memory. So does a state that no working
    engine can reach.

    Ports:
        command, result, abort, busy: As for `Engine`.
        keep: Low while even the key is to be wiped.
        clean: Whether all that is to be wiped has been, and the memory is idle.
        stalled: High in cycles that do not count towards the `limit` of an attempt.
    """

    command: stream.Interface
    result: stream.Interface
    abort: Signal
    busy: Signal
    job: Job
    keep: Signal
    clean: Signal
    stalled: Signal

    def __init__(self, limit: int) -> None:
        self.limit = limit
        job = {
            "command": Out(COMMAND),
            "running": Out(1),
            "attempt": In(1),
            "done": In(1),
            "status": In(Status),
            "flags": Out(FLAGS),
            "raised": In(FLAGS),
        }
        super().__init__(
            {
                "command": In(stream.Signature(COMMAND)),
                "result": Out(stream.Signature(RESULT)),
                "abort": In(1),
                "busy": Out(1),
                "job": Out(wiring.Signature(job)),
                "keep": Out(1),
                "clean": In(1),
                "stalled": In(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        job, result = self.job, self.result.payload
        state, age = Signal(State), Signal(range(self.limit + 1))
        owed = Signal()  # A command has been taken, and its result has not.
        aborting = Signal()

        m.d.comb += [self.keep.eq(state != State.FORGET), job.running.eq(state == State.RUN)]
        m.d.comb += self.busy.eq(~self.command.ready)
        m.d.sync += [
            job.flags.eq(job.flags.as_value() | job.raised.as_value()),
            aborting.eq(aborting | self.abort),
            age.eq(age + ~self.stalled),
        ]
        with m.If(job.attempt | ~job.running):
            m.d.sync += age.eq(0)
        with m.If(job.attempt):
            m.d.sync += result.attempts.eq(result.attempts + 1)
        with m.If(owed & ~self.result.valid):
            m.d.sync += result.cycles.eq(result.cycles + 1)

        def forget(status: Status) -> None:
            m.d.sync += [state.eq(State.FORGET), result.status.eq(status)]

        with m.Switch(state):
            with m.Case(State.FORGET):
                m.d.sync += [job.flags.eq(0), aborting.eq(0)]
                m.d.sync += job.command.operation.eq(Operation.ZEROIZE)
                with m.If(self.clean):
                    m.d.sync += state.eq(State.RUN)

            with m.Case(State.RUN):
                with m.If(aborting):
                    forget(Status.ABORTED)
                with m.Elif(age[-1]):
                    forget(Status.TIMED_OUT)
                with m.Elif(job.done):
                    m.d.sync += state.eq(State.WIPE)
                    with m.If(job.command.operation != Operation.ZEROIZE):
                        m.d.sync += result.status.eq(job.status)

            with m.Case(State.WIPE):
                with m.If(aborting):
                    forget(Status.ABORTED)
                # Only ZEROIZE is ever run unasked, so a flip of `owed` loses no other result.
                with m.Elif(self.clean & (owed | (job.command.operation != Operation.ZEROIZE))):
                    m.d.sync += state.eq(State.RESULT)
                with m.Elif(self.clean):
                    m.d.sync += state.eq(State.IDLE)

            with m.Case(State.RESULT):
                m.d.comb += self.result.valid.eq(1)
                with m.If(self.result.ready):
                    m.d.sync += [state.eq(State.IDLE), owed.eq(0)]

            with m.Case(State.IDLE), m.If(owed | aborting):
                forget(Status.TIMED_OUT)

            with m.Default():
                forget(Status.TIMED_OUT)

        with m.If((state == State.IDLE) & ~owed & ~aborting):
            m.d.comb += self.command.ready.eq(1)
            with m.If(self.command.valid):
                m.d.sync += [state.eq(State.RUN), job.command.eq(self.command.payload), owed.eq(1)]
                # Only the end of the job can change this status for a better one.
                m.d.sync += result.eq(RESULT.const({"status": Status.TIMED_OUT, "cycles": 1}))
                with m.If(self.command.payload.operation == Operation.ZEROIZE):
                    forget(Status.OK)
        return m
