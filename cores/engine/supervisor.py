"""Takes commands and gives results, and sees to it that each job ends, and ends with a wipe."""

from amaranth import Module, Signal, Value
from amaranth.lib import data, enum, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litepqc.cores.engine.contract import Contract

STALL_LIMIT = 2**20
"""Cycles for which the memory, or the noise source, may keep the engine waiting at a stretch."""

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


class Supervisor(wiring.Component):
    """Runs a `job` for each command, and gives its result once the units are `clean`.

    Reset, ZEROIZE, `abort` and a time-out all lead to the same wipe of the whole engine: first of
    its RAMs, and then a job of ZEROIZE for what lies in memory. So does a state that no working
    engine can reach.

    A job times out when an attempt takes more cycles than the `contract` gives it, or when it
    is stalled for `stall_limit` cycles in a row. All of those are powers of two. A memory that has
    stopped cannot be wiped. The result is then given without that, and every command times out
    until the memory moves again and has been wiped.

    Ports:
        command, result, abort, busy: Those of the engine.
        keep: Low while even the key is to be wiped.
        clean: Whether all that is to be wiped on chip has been.
        idle: Whether the memory has carried out every request.
        stalled: High in a cycle that is only spent waiting, and does not count against an attempt.
    """

    command: stream.Interface
    result: stream.Interface
    abort: Signal
    busy: Signal
    job: Job
    keep: Signal
    clean: Signal
    idle: Signal
    stalled: Signal

    def __init__(self, contract: Contract, stall_limit: int) -> None:
        self.contract, self.limits, self.stall_limit = contract, contract.time_limits, stall_limit
        job = {
            "command": Out(contract.command),
            "running": Out(1),
            "attempt": In(1),
            "done": In(1),
            "status": In(contract.status),
            "flags": Out(FLAGS),
            "raised": In(FLAGS),
        }
        super().__init__(
            {
                "command": In(stream.Signature(contract.command)),
                "result": Out(stream.Signature(contract.result)),
                "abort": In(1),
                "busy": Out(1),
                "job": Out(wiring.Signature(job)),
                "keep": Out(1),
                "clean": In(1),
                "idle": In(1),
                "stalled": In(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        job, result = self.job, self.result.payload
        status, zeroize = self.contract.status, self.contract.operation.ZEROIZE
        state, overdue, stuck = Signal(State), self._overdue(m), self._stuck(m)
        owed = Signal()  # A command has been taken, and its result has not.
        aborting = Signal()
        unwiped = Signal()  # The last wipe had to leave the memory out.
        settled, wipe_is_due = self.clean & self.idle, owed | aborting | unwiped & ~stuck

        m.d.comb += [self.keep.eq(state != State.FORGET), job.running.eq(state == State.RUN)]
        m.d.comb += self.busy.eq(~self.command.ready)
        m.d.sync += [
            job.flags.eq(job.flags.as_value() | job.raised.as_value()),
            aborting.eq(aborting | self.abort),
        ]
        with m.If(job.attempt):
            m.d.sync += result.attempts.eq(result.attempts + 1)
        with m.If(owed & ~self.result.valid):
            m.d.sync += result.cycles.eq(result.cycles + 1)

        def forget(reason: enum.Enum) -> None:
            m.d.sync += [state.eq(State.FORGET), result.status.eq(reason)]

        with m.Switch(state):
            with m.Case(State.FORGET):
                m.d.sync += [job.flags.eq(0), aborting.eq(0)]
                m.d.sync += job.command.operation.eq(zeroize)
                with m.If(settled):
                    m.d.sync += [state.eq(State.RUN), unwiped.eq(0)]
                with m.Elif(self.clean & stuck & owed):
                    m.d.sync += [state.eq(State.RESULT), unwiped.eq(1)]
                    m.d.sync += result.status.eq(status.TIMED_OUT)

            with m.Case(State.RUN):
                with m.If(aborting):
                    forget(status.ABORTED)
                with m.Elif(overdue | stuck):
                    forget(status.TIMED_OUT)
                with m.Elif(job.done):
                    m.d.sync += state.eq(State.WIPE)
                    with m.If(job.command.operation != zeroize):
                        m.d.sync += result.status.eq(job.status)

            with m.Case(State.WIPE):
                with m.If(aborting):
                    forget(status.ABORTED)
                with m.Elif(stuck):
                    forget(status.TIMED_OUT)
                # Only ZEROIZE is ever run unasked, so a flip of `owed` loses no other result.
                with m.Elif(settled & (owed | (job.command.operation != zeroize))):
                    m.d.sync += state.eq(State.RESULT)
                with m.Elif(settled):
                    m.d.sync += state.eq(State.IDLE)

            with m.Case(State.RESULT):
                m.d.comb += self.result.valid.eq(1)
                with m.If(self.result.ready):
                    m.d.sync += [state.eq(State.IDLE), owed.eq(0)]

            with m.Case(State.IDLE), m.If(wipe_is_due):
                forget(status.TIMED_OUT)

            with m.Default():
                forget(status.TIMED_OUT)

        with m.If((state == State.IDLE) & ~wipe_is_due):
            m.d.comb += self.command.ready.eq(1)
            with m.If(self.command.valid):
                m.d.sync += [state.eq(State.RUN), job.command.eq(self.command.payload), owed.eq(1)]
                # Only the end of the job can change this status for a better one.
                worst = self.contract.result.const({"status": status.TIMED_OUT, "cycles": 1})
                m.d.sync += result.eq(worst)
                with m.If(unwiped):
                    forget(status.TIMED_OUT)
                with m.Elif(self.command.payload.operation == zeroize):
                    forget(status.OK)
        return m

    def _overdue(self, m: Module) -> Signal:
        """Whether the attempt has used up its cycles. An unknown operation has the fewest."""
        job, overdue = self.job, Signal()
        age = Signal(range(max(self.limits.values()) + 1))
        m.d.sync += age.eq(age + ~self.stalled)
        with m.If(job.attempt | ~job.running):
            m.d.sync += age.eq(0)
        with m.Switch(job.command.operation):
            for operation, limit in self.limits.items():
                with m.Case(operation):
                    m.d.sync += overdue.eq(age[exact_log2(limit)] & job.running)
            with m.Default():
                m.d.sync += overdue.eq(age[exact_log2(min(self.limits.values()))] & job.running)
        return overdue

    def _stuck(self, m: Module) -> Value:
        """Whether the present stall has reached its limit."""
        waited = Signal(exact_log2(self.stall_limit) + 1)
        with m.If(~self.stalled):
            m.d.sync += waited.eq(0)
        with m.Elif(~waited[-1]):
            m.d.sync += waited.eq(waited + 1)
        return waited[-1]
