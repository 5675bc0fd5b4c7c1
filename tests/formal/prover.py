"""Whether a signal can ever be high, by ABC's model checkers."""

from pathlib import Path
from tempfile import TemporaryDirectory

from amaranth import ClockDomain, Module, Signal
from amaranth.back import rtlil

from tests.programs import abc, yosys

_TO_GATES = (
    "read_rtlil top.il; hierarchy -top top; proc; flatten; memory -nordff; opt_clean; techmap; "
    "setundef -undriven -zero -init; opt -fast -nosdff -nodffe; dffunmap; aigmap; opt_clean; "
    "write_aiger -zinit top.aig"
)
_SECONDS = 300


def can_be_high(design, inputs, *questions, cycles=None):
    """For each of `questions`, whether any sequence of `inputs` from reset makes it high.

    A no is a proof: for all time, or for so many `cycles`, which suits arithmetic. A question that
    gets no answer in time is an error.
    """
    m, answers = Module(), Signal(len(questions))
    m.domains.sync = domain = ClockDomain()
    m.submodules.design = design
    m.d.comb += [domain.rst.eq(0), *(answers[k].eq(x) for k, x in enumerate(questions))]
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "top.il").write_text(rtlil.convert(m, ports=[*inputs, domain.clk, answers]))
        yosys(_TO_GATES, folder)
        cones = (f"&read top.aig; &cone -O {k}; &put" for k in range(len(questions)))
        return [_within(cycles, c, folder) if cycles else _ever(c, folder) for c in cones]


def _ever(cone, folder):
    if "was asserted in frame" in abc(f"{cone}; sim3 -F 3000 -W 2 -R 1 -T 5", folder):
        return True
    text = abc(f"{cone}; pdr -T {_SECONDS}", folder)
    assert ("Property proved" in text) != ("was asserted in frame" in text), text[-300:]
    return "was asserted in frame" in text


def _within(cycles, cone, folder):
    """Decision diagrams take the sums of a field's products in their stride, and SAT does not."""
    text = abc(f"{cone}; frames -F {cycles} -i; orpos; collapse; strash; sat", folder)
    assert "SATISFIABLE" in text, text
    return "UNSATISFIABLE" not in text
