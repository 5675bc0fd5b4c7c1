"""The programs that make, load and export a key."""

from amaranth import Mux, Signal, Value
from amaranth.lib import stream

from litepqc.cores.common.streams import forward
from litepqc.cores.engine import generator
from litepqc.cores.qtesla.activity import Activity
from litepqc.cores.qtesla.interface import Status
from litepqc.cores.qtesla.machine import QTeslaMachine
from litepqc.cores.qtesla.packing import Form
from litepqc.cores.qtesla.params import CALLS, HASH_BYTES, SEED_BYTES, SMALL_BITS
from litepqc.cores.qtesla.products import Left, Right, Term, To
from litepqc.cores.qtesla.words import WORDS


def generate(machine: QTeslaMachine) -> None:
    key, scratch, seeds = machine.key, machine.scratch, machine.notes.seeds
    fields, outlet = machine.params.secret_key_fields, machine.outlet.words
    machine.guard_replacing()
    machine.wake_datapath()
    machine.wake(key, *machine.sums)
    with machine.when(machine.command.supplied):
        machine.open_words(machine.command.input, SEED_BYTES)
        machine.put(machine.intake.words, scratch, seeds[:SEED_BYTES])
    with machine.when(~machine.command.supplied):
        generator.draw(machine)
        machine.put(machine.hasher.words, scratch, seeds[:SEED_BYTES])
    with machine.own_hashing():
        machine.get(scratch, seeds[:SEED_BYTES], machine.hashed)
    machine.put(machine.hasher.words, scratch, seeds)

    _draw_secrets(machine)
    machine.seek(scratch, seeds.stop - 2 * SEED_BYTES, read=True)
    machine.put(scratch.o, key, range(fields["matrix_seed"].start, fields["mask_seed"].stop))
    machine.seek(key, 0, read=True)
    machine.open_outlet(machine.command.public_key)
    _expand(machine, key.o, outlet)
    machine.put(machine.hasher.words, key, fields["hash"])
    machine.get(key, fields["matrix_seed"], outlet)
    machine.remember("has_key")


def _draw_secrets(machine: QTeslaMachine) -> None:
    """Each e and then s, which comes first in the key. One that is too large is drawn again."""
    params, (gauss, samples) = machine.params, machine.gauss
    row, draw = Signal(range(params.k + 1)), Signal(range(CALLS))
    sizes = params.gauss_call_bytes, params.gauss_call_bytes
    machine.enter(Activity.NOISE)
    with machine.loop() as done:
        machine.count_attempt()
        machine.assign(draw.eq(draw + 1))
        machine.seek(machine.key, Mux(row == params.k, 0, row + 1) * params.n, read=False)
        machine.seek(machine.scratch, machine.notes.seeds.start + SEED_BYTES * row, read=True)
        machine.seed_calls(machine.scratch.o)
        machine.wake(samples)
        with machine.sampling(gauss, CALLS * draw, sizes, shake128=params.shake128):
            machine.pour(samples.o, machine.key.i, machine.sums[0].i, size=params.n)
        machine.wipe(samples)
        is_small = machine.is_small()
        machine.leave(done, when=is_small & (row == params.k))
        machine.assign(row.eq(row + is_small))


def _expand(machine: QTeslaMachine, source: stream.Interface, *sinks: stream.Interface) -> Value:
    """Keeps the transforms of the key that `source` gives, which it takes up to the seed of y.

    It gives `sinks` the t, and leaves the hasher giving their hash. Returns whether the key's
    polynomials are all within the bound.
    """
    params, rows, are_small = machine.params, machine.rows, Signal()
    machine.enter(Activity.KEY)
    machine.assign(are_small.eq(1))
    for row in rows.small:
        machine.pour(source, machine.decoders[SMALL_BITS].i, machine.sums[0].i, size=params.n)
        to = To.KEPT | (To.SUM if row else To.VECTOR)
        machine.multiply(Left.INPUT, Right.ONE, to, place=row, sum=max(0, row - 1))
        machine.assign(are_small.eq(are_small & machine.is_small()))

    machine.enter(Activity.MATRIX)
    machine.seed_calls(source)
    machine.sample_matrix(
        lambda row: machine.multiply(Left.MATRIX, Right.SCALE, To.KEPT, place=rows.a[row])
    )

    def find_t(row: int) -> None:
        places = {"source": rows.a[row], "sum": row, "place": rows.t[row]}
        machine.multiply(Left.KEPT, Right.VECTOR, To.KEPT | To.OUTPUT, Term.ADDED_TO_SUM, **places)

    def give_t(_: int) -> None:
        machine.encode(Form.T, machine.hashed, *sinks, size=params.t_bytes)

    machine.enter(Activity.KEY)
    with machine.own_hashing():
        machine.each_row(params.k, find_t, give_t)
    return are_small


def load(machine: QTeslaMachine) -> None:
    """A key is checked by expanding it. If it is bad, the old one's bytes are expanded again."""
    m, key, size = machine.m, machine.key, machine.params.secret_key_bytes
    source, restoring = WORDS.create(), Signal()
    with m.If(restoring):
        forward(m, key.o, source)
    with m.Else():
        forward(m, machine.intake.words, source)

    machine.guard_replacing()
    machine.wake_datapath()
    machine.wake(key, *machine.sums)
    machine.open_words(machine.command.input, size)
    with machine.loop() as accepted:
        are_small = _expand(machine, source)
        machine.refuse(Status.BAD_KEY, when=restoring)
        machine.pour(source, size=SEED_BYTES)
        machine.leave(accepted, when=machine.hash_is(source, HASH_BYTES) & are_small)
        machine.assign(restoring.eq(1))
        machine.seek(key, 0, read=True)
    machine.wipe(machine.arithmetic)
    machine.open_input(machine.command.input, size)
    machine.put(source, key, range(size))
    machine.remember("has_key")


def export(machine: QTeslaMachine) -> None:
    machine.guard_export()
    machine.wake(machine.key)
    machine.open_outlet(machine.command.output)
    machine.get(machine.key, range(machine.params.secret_key_bytes), machine.outlet.words)
