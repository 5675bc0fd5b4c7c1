"""Eight banks of multipliers, with the secrets that they multiply and the sums that they add to."""

from collections.abc import Sequence
from typing import Any

from amaranth import Array, Cat, Module, Mux, Signal, Value, signed
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litepqc.cores.common.ram import ram
from litepqc.cores.common.streams import delayed, increment
from litepqc.cores.frodo.params import SIDE
from litepqc.cores.frodo.profiles import Tile

MODE = data.StructLayout({"by_rows": 1, "unit": signed(2), "fresh": 1})


class Multipliers(wiring.Component):
    """Takes a step in every cycle, in which a tile meets all eight rows of a secret 8 by n matrix.

    Bank b holds row b of the secret, and a word of sums for each `address`. A step adds to them:

        usually     sums[b][address] += Σ over the tile's rows r of secret[b][row + r] · tile[r]
        by_rows     the dot product of tile[r] and a word of secret[b], to entry (row + r, b)

    The first builds S'·A, with its row b in bank b. The second builds A·S, whose entries lie row by
    row across all banks: each address has as many rows as a word has lanes. The steps for one
    address then follow one another, and otherwise they must be at least four cycles apart.

    Ports:
        secrets: The secret matrix, row by row, in words whose entries keep `secret_bits`.
        mode: It must not change while `busy`. A `unit` of 1 or −1 stands in for the secret, so that
            the tile's first row is just added or subtracted. If `fresh`, the sums start at zero.
        step: The `tile`; the `column` of the secrets' word, and the `group` of rows within a word;
            the `address`, and whether this is the `first` step on it in a row; `by_rows`, which of
            its `rows` gain; and which banks to `write`. Or else it is to `read` one `bank`.
        o: The words that are read.
    """

    secrets: stream.Interface
    mode: data.View
    step: stream.Interface
    o: stream.Interface
    busy: Signal

    def __init__(self, n: int, tile: Tile, secret_bits: int) -> None:
        self.tile, self.secret_bits = tile, secret_bits
        self.columns, self.addresses = n // tile.lanes, (n + SIDE) // tile.lanes
        step = {
            "tile": data.ArrayLayout(data.ArrayLayout(16, tile.lanes), tile.rows),
            "column": range(self.columns),
            "group": range(tile.lanes // tile.rows),
            "address": range(self.addresses),
            "first": 1,
            "rows": tile.lanes,
            "write": SIDE,
            "read": 1,
            "bank": range(SIDE),
        }
        super().__init__(
            {
                "secrets": In(stream.Signature(tile.word_bits)),
                "mode": In(MODE),
                "step": In(stream.Signature(data.StructLayout(step), always_ready=True)),
                "o": Out(stream.Signature(tile.word_bits, always_ready=True)),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        # `steps[k]` is the step of k cycles ago. A cycle without one adds zeros.
        steps: list[Any] = [self.step.payload, Signal.like(self.step.payload, name="taken")]
        m.d.sync += steps[1].eq(Mux(self.step.valid, self.step.payload, 0))
        adding = 7 + exact_log2(self.tile.lanes)
        while len(steps) < adding + 2:
            steps.append(delayed(m, steps[-1]))
        under_way = Signal(len(steps))
        m.d.sync += under_way.eq(Cat(self.step.valid, under_way))
        m.d.comb += self.busy.eq(under_way.any())

        entries = self._arrange(m, steps[1].tile)
        secrets = self._keep_secrets(m, steps[1].column)
        columns, dots = zip(
            *(self._multiply(m, entries, word, steps[2].group) for word in secrets), strict=True
        )
        self._add(m, self._route(m, columns, dots, steps[adding - 1].rows), steps[adding - 2 :])
        return m

    def _arrange(self, m: Module, tile: Any) -> list[list[Value]]:  # noqa: ANN401 - a view
        """The entry for each multiplier of a bank, three cycles later.

        One tree of adders serves both modes. It sums over the first index, so `by_rows` each square
        of the tile is transposed.
        """
        rows = self.tile.rows
        return [
            [
                delayed(m, Mux(self.mode.by_rows, tile[k % rows][k - k % rows + r], tile[r][k]), 3)
                for k in range(self.tile.lanes)
            ]
            for r in range(rows)
        ]

    def _keep_secrets(self, m: Module, column: Value) -> list[Any]:
        """Each bank's word at `column`, a cycle later."""
        place, filling = Signal(range(self.columns)), Signal(SIDE, init=1)
        m.d.comb += self.secrets.ready.eq(1)
        with m.If(self.secrets.valid), m.If(increment(m, place, self.columns)):
            m.d.sync += filling.eq(filling.rotate_left(1))

        words, layout = [], data.ArrayLayout(signed(self.secret_bits), self.tile.lanes)
        for bank in range(SIDE):
            m.submodules[f"secrets_{bank}"] = secrets = ram(layout.size, self.columns)
            read, write = secrets.read_port(), secrets.write_port()
            entries = (self.secrets.payload.word_select(k, 16) for k in range(self.tile.lanes))
            m.d.comb += [
                write.en.eq(self.secrets.valid & filling[bank]),
                write.addr.eq(place),
                write.data.eq(Cat(entry[: self.secret_bits] for entry in entries)),
                read.addr.eq(column),
            ]
            words.append(layout(read.data))
        return words

    def _multiply(
        self,
        m: Module,
        entries: Sequence[Sequence[Value]],
        secrets: Any,  # noqa: ANN401 - a view
        group: Value,
    ) -> tuple[list[Value], list[Value]]:
        """One bank's sum for each column of the tile, and its dot product for each row.

        A multiplier has two registers on each side, so that one of them can lie beside it.
        """
        mode, rows, lanes = self.mode, self.tile.rows, self.tile.lanes
        products: list[Value] = []
        for r in range(rows):
            of_row = Array(secrets[k] for k in range(r, lanes, rows))[group]
            for k in range(lanes):
                secret = Mux(mode.by_rows, secrets[k - k % rows + r], of_row)
                factor = delayed(m, Mux(mode.unit, 0 if r else mode.unit, secret), 2)
                products.append(delayed(m, (entries[r][k] * factor)[:16], 2))

        columns = _folded(m, products, lanes)
        dots = _folded(m, columns, rows)
        return [delayed(m, each, exact_log2(lanes // rows)) for each in columns], dots

    def _route(
        self,
        m: Module,
        columns: Sequence[Sequence[Value]],
        dots: Sequence[Sequence[Value]],
        rows: Value,
    ) -> list[Value]:
        """What each entry at one address gains, a cycle later."""
        usual = (each for bank in columns for each in bank)
        by_rows = (
            Mux(gains, bank[row % self.tile.rows], 0)
            for row, gains in enumerate(rows)
            for bank in dots
        )
        return [
            delayed(m, Mux(self.mode.by_rows, dot, column))
            for column, dot in zip(usual, by_rows, strict=True)
        ]

    def _add(self, m: Module, addends: Sequence[Value], steps: Sequence[Any]) -> None:
        """`steps` are in turn those that read, have read, add and write."""
        reading, _, adding, writing = steps
        lanes, words = self.tile.lanes, list[Value]()
        for bank in range(SIDE):
            sums = ram(self.tile.word_bits, self.addresses, zero_in_reset=True)
            m.submodules[f"sums_{bank}"] = sums
            read, write = sums.read_port(), sums.write_port()
            word, totals = Signal.like(read.data), Signal.like(read.data)
            m.d.sync += word.eq(Mux(self.mode.fresh, 0, read.data))
            for k, addend in enumerate(addends[lanes * bank : lanes * (bank + 1)]):
                total = totals.word_select(k, 16)
                m.d.sync += total.eq(Mux(adding.first, word.word_select(k, 16), total) + addend)
            m.d.comb += [
                read.addr.eq(reading.address),
                write.en.eq(writing.write[bank]),
                write.addr.eq(writing.address),
                write.data.eq(totals),
            ]
            words.append(word)
        m.d.sync += self.o.valid.eq(adding.read)
        with m.If(adding.read):
            m.d.sync += self.o.payload.eq(Array(words)[adding.bank])


def _folded(m: Module, terms: list[Value], count: int) -> list[Value]:
    """The sums of the `terms` that lie `count` apart. Each halving takes a cycle."""
    while (half := len(terms) // 2) >= count:
        terms = [delayed(m, (terms[k] + terms[half + k])[:16]) for k in range(half)]
    return terms
