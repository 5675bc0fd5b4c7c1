"""The sum that ends each result."""

from collections.abc import Sequence
from typing import Any

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litepqc.cores.common.bits import any_of
from litepqc.cores.common.streams import delayed, increment, pipeline
from litepqc.cores.mlkem.params import N
from litepqc.cores.mlkem.polynomials import MODULUS, RING, polynomials


class Adder(wiring.Component):
    """Adds polynomials from some of its inputs, a word of each in a cycle.

    The inputs come in `groups` of so many, and a sum has at most one term from each group.

    Ports:
        job: A bit for each input among the `terms`, the `count` of sums, and their `form`.
        i: The inputs. A coefficient of any group but the first may also be q.
        o: The `coefficients` of the sums, with their `form`.
        busy: High during a job.
    """

    job: stream.Interface
    i: list[stream.Interface]
    o: stream.Interface
    busy: Signal

    def __init__(self, groups: Sequence[int], lanes: int, *, most: int, forms: int) -> None:
        self.groups, self.lanes = groups, lanes
        job = {"terms": sum(groups), "count": range(most + 1), "form": range(forms)}
        word = {"coefficients": RING.word(lanes), "form": range(forms)}
        super().__init__(
            {
                "job": In(stream.Signature(data.StructLayout(job))),
                "i": In(polynomials(lanes)).array(sum(groups)),
                "o": Out(stream.Signature(data.StructLayout(word))),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, job, word = Module(), Signal.like(self.job.payload), Signal(range(N // self.lanes))
        stages, end = pipeline(m, self.o)
        adding = self.busy & end.ready & ~(job.terms & ~Cat(each.valid for each in self.i)).any()
        m.d.comb += [each.ready.eq(adding & job.terms[k]) for k, each in enumerate(self.i)]
        m.d.comb += self.job.ready.eq(~self.busy)
        with m.If(self.job.valid & ~self.busy):
            m.d.sync += [job.eq(self.job.payload), self.busy.eq(1)]
        with m.If(adding), m.If(increment(m, word, N // self.lanes)):
            m.d.sync += [job.count.eq(job.count - 1), self.busy.eq(job.count != 1)]

        terms = (Mux(job.terms[k], each.payload, 0) for k, each in enumerate(self.i))
        chosen: list[Any] = [
            RING.word(self.lanes)(delayed(stages, any_of(next(terms) for _ in range(size))))
            for size in self.groups
        ]
        total, *others = chosen
        for lag, term in enumerate(others):
            pairs = zip(total, delayed(stages, term, lag), strict=True)
            total = [delayed(stages, MODULUS.add(*pair)) for pair in pairs]
        m.d.comb += [
            end.valid.eq(delayed(stages, adding, len(self.groups), reset=True)),
            end.payload.coefficients.eq(Cat(total)),
            end.payload.form.eq(delayed(stages, job.form, len(self.groups))),
        ]
        return m
