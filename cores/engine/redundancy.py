"""Runs a job twice, with a wipe of every unit in between, and gives its output only if both agree.

One flipped bit can then reach both runs only through what outlasts a run, and each such thing has
an alarm. An alarm is an abort with the status FAULT, so it wipes the key: whether a fault has an
effect depends on secrets, and an engine that carried on would be an oracle.
"""

from collections.abc import Sequence
from typing import Any

from amaranth import Cat, Const, Module, Signal, Value
from amaranth.lib import stream

from litepqc.cores.common.bits import any_of
from litepqc.cores.common.streams import Queue, delayed, fires, join
from litepqc.cores.common.wipe import Wiped
from litepqc.cores.engine.comparison import compare
from litepqc.cores.engine.machine import Machine
from litepqc.cores.engine.shell import Shell
from litepqc.cores.engine.supervisor import Supervisor

_PARITY_GROUP = 32
"""So many bits are summed in one cycle."""


class Redundancy:
    """For one `operation` of `machine`, whose output has one or two shares of `size` bytes each.

    The first run's output waits at a `place` in the store.

    Attributes:
        alarms: The scheme adds those of its key, each of which is high for a cycle or more.
        sealed: While it is high, the scheme must raise an alarm for any write to the store. A word
            that changed after its comparison would leave, and would agree with its own read-back.
    """

    def __init__(self, machine: Machine[Any], operation: Any, place: range, size: int) -> None:  # noqa: ANN401
        self._machine, self._operation, self._place, self._size = machine, operation, place, size
        self._second, self._again, self._finished = Signal(), Signal(), Signal()
        self._writing, self._mismatch, self.sealed = Signal(), Signal(), Signal()
        self.alarms: list[Value] = [self._mismatch]

    def give(self, shares: Sequence[stream.Interface]) -> None:
        """The routine's last steps. The second run compares, writes, and reads that back."""
        machine, place = self._machine, self._place
        with machine.when(~self._second):
            machine.send(machine.store.seek, address=place.start, read=0)
            for share in shares:
                machine.copy(share, machine.store.i, count=self._size)
            machine.close_buffers()
            machine.pulse(self._again)
            machine.wait(Const(0))

        machine.assign(self.sealed.eq(1))
        self._compare(shares)
        machine.assign(self._writing.eq(1))
        machine.send(machine.store.seek, address=place.start, read=1)
        machine.write_shares([machine.store.o] * len(shares), self._size)
        machine.close_buffers()
        machine.assign(self._writing.eq(0))
        self._compare([machine.reader.bytes] * len(shares), reading_back=True)
        machine.assign(self.sealed.eq(0))
        machine.save(machine.zeros, place)
        machine.pulse(self._finished)

    def _compare(self, shares: Sequence[stream.Interface], *, reading_back: bool = False) -> None:
        """Each share is subtracted from the first run's, and two differences must be equal."""
        machine, m, size = self._machine, self._machine.m, self._size
        saved, expected = machine.store.o, machine.zeros
        machine.send(machine.store.seek, address=self._place.start, read=1)
        for k, share in enumerate(shares):
            if reading_back:
                self._read_back(k)
            difference = join(m, [share, saved], share.payload ^ saved.payload)
            if k + 1 < len(shares):
                m.submodules += (queue := Queue(8, size))
                machine.copy(difference, queue.i, count=size)
                expected = queue.o
            else:
                compared, same = compare(m, expected, difference, size)
                machine.copy(compared, count=size)
                machine.wait(Const(1))
                with machine.step():
                    m.d.comb += self._mismatch.eq(~same)

    def _read_back(self, share: int) -> None:
        """If each share is just one word, a word of the input must pass between the two."""
        machine, size = self._machine, self._size
        if machine.window.word_bytes != size:
            if not share:
                machine.open_input(machine.command.output, len(self._place))
            return
        machine.open_input(machine.command.input, 1)
        machine.copy(machine.reader.bytes, count=1)
        machine.open_input(machine.command.output + share * size, size)

    def watch(self, m: Module, shell: Shell[Any], supervisor: Supervisor, program: Wiped) -> None:
        """Adds to the shell's `m` all that must outlast the program's reset between the runs."""
        job, second, pausing = supervisor.job, self._second, Signal()
        with m.If(supervisor.clean):
            m.d.sync += pausing.eq(0)
        with m.If(self._again):
            m.d.sync += [second.eq(1), pausing.eq(1)]
        with m.If(self._finished | ~supervisor.keep):
            m.d.sync += second.eq(0)
        m.d.comb += program.use.eq(job.running & ~pausing)

        request = shell.memory.request
        is_stray = (job.command.operation == self._operation) & ~self._writing
        unearned, repeated = self._flipped_ending(m, supervisor)
        alarms = [
            *self.alarms,
            *self._flipped_orders(m, supervisor),
            self._lost_token(m, job.running),
            request.valid & request.payload.write & is_stray,
            second & ~job.running,  # The second run has been refused, and the first was not.
            unearned,
            repeated,
        ]
        alarm, alarmed = Signal(), Signal()
        m.d.sync += [alarm.eq(any_of(alarms) & supervisor.keep), alarmed.eq(alarmed | alarm)]
        with m.If(fires(shell.command)):
            m.d.sync += alarmed.eq(alarm)
        m.d.comb += supervisor.abort.eq(shell.abort | alarm)
        status = shell.contract.status
        with m.If(alarmed & (supervisor.result.payload.status == status.ABORTED) | unearned):
            m.d.comb += shell.result.payload.status.eq(status.FAULT)

    def _flipped_orders(self, m: Module, supervisor: Supervisor) -> list[Value]:
        """The command and the flags each have a parity bit, which follows their true changes."""
        job, given, keep = supervisor.job, supervisor.command, supervisor.keep
        command, flags = job.command.as_value(), job.flags.as_value()
        command_parity, flag_parity = Signal(), Signal()
        with m.If(fires(given)):
            m.d.sync += command_parity.eq(given.payload.as_value().xor())
        with m.Elif(~keep):
            m.d.sync += command_parity.eq(command.xor())
        m.d.sync += flag_parity.eq((flags | job.raised.as_value()).xor() & keep)
        return [command.xor() != command_parity, flags.xor() != flag_parity]

    def _flipped_ending(self, m: Module, supervisor: Supervisor) -> tuple[Value, Value]:
        """Whether a result is OK although no output was given, and whether a job starts again."""
        job, result, given = supervisor.job, supervisor.result, Signal()
        with m.If(fires(supervisor.command) | ~supervisor.keep):
            m.d.sync += given.eq(0)
        with m.Elif(self._finished):
            m.d.sync += given.eq(1)
        is_ok = result.valid & (result.payload.status == supervisor.contract.status.OK)
        starts = job.running & ~delayed(m, job.running, reset=True)
        return is_ok & (job.command.operation == self._operation) & ~given, starts & given

    def _lost_token(self, m: Module, running: Value) -> Value:
        """Just one of the program's flip-flops is set, also in its reset."""
        steps = Cat(self._machine.flip_flops)
        groups = (steps[k : k + _PARITY_GROUP].xor() for k in range(0, len(steps), _PARITY_GROUP))
        return delayed(m, running, reset=True) & ~delayed(m, Cat(groups), reset=True).xor()
