"""The programs that sign and verify."""

from collections.abc import Callable

from amaranth import Cat, Const, Mux, Signal, Value
from amaranth.lib import stream

from litepqc.cores.common.streams import join
from litepqc.cores.engine import generator
from litepqc.cores.qtesla.activity import Activity
from litepqc.cores.qtesla.interface import COUNT_BYTES, Status
from litepqc.cores.qtesla.machine import QTeslaMachine
from litepqc.cores.qtesla.packing import Form
from litepqc.cores.qtesla.params import CALLS, MOST_ATTEMPTS, SEED_BYTES
from litepqc.cores.qtesla.products import Left, Right, Term, To
from litepqc.cores.qtesla.sieves import later_mask_bytes
from litepqc.cores.qtesla.words import WORD_BITS, WORD_BYTES

_PART_BYTES = 64


def sign(machine: QTeslaMachine) -> None:
    params, command, notes = machine.params, machine.command, machine.notes
    key, scratch, fields = machine.key, machine.scratch, params.secret_key_fields
    random = range(params.secret_key_bytes, params.secret_key_bytes + SEED_BYTES)
    is_supplied = command.supplied & ~command.resumed

    def draw() -> None:
        with machine.when(is_supplied):
            machine.put(machine.intake.words, key, random)
        with machine.when(~is_supplied):
            generator.draw(machine)
            machine.put(machine.hasher.words, key, random)

    machine.refuse(Status.NO_KEY, when=~machine.flags.has_key)
    machine.refuse(Status.BAD_PART, when=is_supplied & (command.length < SEED_BYTES))
    machine.wake(key)
    _hash_message(machine, command.length - Mux(is_supplied, SEED_BYTES, 0), draw)
    with machine.own_hashing():
        machine.get(key, fields["mask_seed"], machine.hashed)
        machine.get(key, random, machine.hashed)
        machine.get(scratch, notes.message_hash, machine.hashed)
    machine.put(machine.hasher.words, scratch, notes.seeds[:SEED_BYTES])
    machine.put(machine.zero_words, key, random)
    machine.seek(key, fields["hash"].start, read=True)
    machine.put(key.o, scratch, notes.key_hash)

    attempt = Signal(range(MOST_ATTEMPTS), name="signing_attempt")  # The last is number 0.
    with machine.loop() as accepted:
        machine.count_attempt()
        machine.assign(attempt.eq(attempt + 1))
        _commit(machine, attempt)
        machine.leave(accepted, when=_respond(machine))
        machine.refuse(Status.UNLUCKY, when=attempt == 0)

    _check_own(machine)
    checking = Signal(8 * COUNT_BYTES)
    machine.m.d.sync += checking.eq(checking + (machine.activity == Activity.CHECK))
    count = join(machine.m, [], Cat(checking, Const(0, WORD_BITS - len(checking))))
    machine.enter(Activity(0))
    machine.open_outlet(command.output)
    machine.get(scratch, range(params.signature_bytes), machine.outlet.words)
    machine.pour(count, machine.outlet.words, size=WORD_BYTES)


def _hash_message(machine: QTeslaMachine, size: Value, begin: Callable[[], None]) -> None:
    """Hashes the last `size` bytes of the command's part, and notes the hash of a whole message.

    If `more` is to come, the command ends here, and the hasher keeps its state for the next.
    """
    command, hasher, lingering = machine.command, machine.hasher, machine.lingering
    is_stray = command.resumed & (lingering.spared != machine.operation_number)
    machine.refuse(
        Status.BAD_PART, when=is_stray | command.more & (command.length % _PART_BYTES != 0)
    )
    machine.enter(Activity.HASH)
    machine.open_words(command.input, (command.length + WORD_BYTES - 1) >> 3 << 3)
    with machine.when(~command.resumed):
        begin()
        machine.assign(hasher.kind.eq(machine.own_hash))
        machine.pulse(hasher.restart)
    machine.hash_input(size)
    with machine.when(command.more):
        with machine.step():
            machine.m.d.comb += lingering.spare.eq(machine.operation_number)
        machine.refuse(Status.OK, when=Const(1))
    machine.send(hasher.end)
    machine.wake_datapath()
    machine.put(hasher.words, machine.scratch, machine.notes.message_hash)


def _commit(machine: QTeslaMachine, attempt: Value) -> None:
    """Notes the digest of the a·y. Their transforms stay as the sums, and y's as the vector."""
    params, scratch, notes = machine.params, machine.scratch, machine.notes
    sizes = 3 * params.n, later_mask_bytes(params)

    def multiply(row: int) -> None:
        right, source = Right.VECTOR if row else Right.INPUT, machine.rows.a[row]
        machine.multiply(Left.KEPT, right, To.SUM | To.OUTPUT, source=source, sum=row)

    machine.enter(Activity.COMMIT)
    machine.seek(scratch, notes.seeds.start, read=True)
    machine.seed_calls(scratch.o)
    with machine.sampling(machine.mask, CALLS * attempt, sizes, shake128=params.shake128):
        machine.wait(machine.mask.done)
    with machine.digesting() as hash_row:
        machine.each_row(params.k, multiply, hash_row)
    machine.put(machine.hasher.words, scratch, notes.digest)


def _respond(machine: QTeslaMachine) -> Value:
    """Notes z = y + s·c. Returns whether that and every a·y − e·c are within their bounds."""
    params, small = machine.params, machine.rows.small
    passes, has_failed = Signal(range(len(small) + 1)), Signal()

    def multiply(row: int) -> None:
        if row:
            rows = {"source": small[row], "sum": row - 1}
            machine.multiply(Left.KEPT, Right.VECTOR, To.OUTPUT, Term.TAKEN_FROM_SUM, **rows)
        else:
            machine.multiply(
                Left.KEPT, Right.INPUT, To.OUTPUT, Term.ADDED_TO_VECTOR, source=small[0]
            )

    def judge(row: int) -> None:
        if row:
            machine.send(machine.encoder.forms, Form.W.value)
        else:
            machine.seek(machine.scratch, machine.notes.z.start, read=False)
            machine.encode(Form.Z, machine.scratch.i, size=params.z_bytes)
        verdict = machine.receive(machine.encoder.verdicts)
        machine.assign(
            passes.eq(passes + verdict.passed), has_failed.eq(has_failed | verdict.failed)
        )

    machine.enter(Activity.RESPOND)
    machine.assign(passes.eq(0), has_failed.eq(0))
    machine.transform_challenge()
    machine.each_row(len(small), multiply, judge)
    return (passes == len(small)) & ~has_failed


def _check_own(machine: QTeslaMachine) -> None:
    """Verifies the noted signature with the a and the t that are kept."""
    rows = machine.rows
    machine.enter(Activity.CHECK)
    machine.get(machine.scratch, machine.notes.z, _z_words(machine))
    for row, source in enumerate(rows.a):
        right = Right.VECTOR if row else Right.INPUT
        machine.multiply(Left.KEPT, right, To.SUM, source=source, sum=row)

    def subtract(row: int) -> None:
        places = {"source": rows.t[row], "sum": row}
        machine.multiply(Left.KEPT, Right.VECTOR, To.OUTPUT, Term.TAKEN_FROM_SUM, **places)

    _conclude(machine, subtract)


def verify(machine: QTeslaMachine) -> None:
    params, command, notes = machine.params, machine.command, machine.notes
    words, scratch = machine.intake.words, machine.scratch
    _hash_message(machine, command.length, lambda: None)
    machine.open_input(command.output, params.signature_bytes)
    machine.pour(words, _z_words(machine), size=params.z_bytes)
    machine.multiply(Left.INPUT, Right.SCALE, To.VECTOR)
    machine.put(words, scratch, notes.digest)

    machine.open_input(command.public_key, params.public_key_bytes)
    with machine.own_hashing():
        machine.pour(words, machine.hashed, size=params.k * params.t_bytes)
    machine.put(machine.hasher.words, scratch, notes.key_hash)
    machine.enter(Activity.MATRIX)
    machine.seed_calls(words)
    machine.sample_matrix(lambda row: machine.multiply(Left.MATRIX, Right.VECTOR, To.SUM, sum=row))

    def subtract(row: int) -> None:
        machine.wait(machine.arithmetic.job.ready)
        machine.pour(words, machine.decoders[params.q_bits].i, size=params.t_bytes)
        machine.multiply(Left.INPUT, Right.VECTOR, To.OUTPUT, Term.TAKEN_FROM_SUM, sum=row)

    machine.enter(Activity.CHECK)
    machine.open_input(command.public_key, params.k * params.t_bytes)
    _conclude(machine, subtract)


def _z_words(machine: QTeslaMachine) -> stream.Interface:
    return machine.decoders[machine.params.z_bits].i


def _conclude(machine: QTeslaMachine, subtract: Callable[[int], None]) -> None:
    """Refuses a signature unless its digest is that of the a·z − t·c, and z was in bounds.

    The sums must be the a·z, and `subtract` begins to take a row's t times the vector from one.
    """
    machine.transform_challenge()
    machine.multiply(Left.INPUT, Right.ONE, To.VECTOR)
    with machine.digesting() as hash_row:
        machine.each_row(machine.params.k, subtract, hash_row)
    machine.wipe(machine.arithmetic)
    machine.seek(machine.scratch, machine.notes.digest.start, read=True)
    is_right = machine.hash_is(machine.scratch.o, SEED_BYTES)
    is_too_large = machine.decoders[machine.params.z_bits].is_too_large
    machine.refuse(Status.BAD_SIGNATURE, when=~is_right | is_too_large)
