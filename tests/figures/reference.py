"""Generates the core reference: `python -m tests.figures.reference > docs/reference.md`."""

import inspect
import re
from importlib import import_module

CORES = {
    "Whole operations": "kem.engine.Engine kem.encapsulator.Encapsulator",
    "Niederreiter": "niederreiter.key_generator.KeyGenerator niederreiter.private_key.PrivateKey "
    "niederreiter.irreducible.Irreducible niederreiter.fixed_weight.FixedWeight "
    "niederreiter.encryptor.Encryptor niederreiter.decryptor.Decryptor",
    "Decoding": "syndrome.Syndrome berlekamp_massey.BerlekampMassey roots.RootCollector",
    "Fields": "gf.Multiplier inverter.Inverter poly.Multiplier fft.AdditiveFFT",
    "Matrices": "gf2.systemizer.Systemizer gf2.reducer.Reducer gfm_systemizer.Systemizer",
    "Permutations": "sort.Sorter shuffle.Shuffle control_bits.ControlBits benes.Network",
    "Hashing and noise": "shake.Shake256 health.HealthTests",
}

INTRODUCTION = """\
# Core reference

<!-- Generated from the docstrings by: python -m tests.figures.reference > docs/reference.md -->

The components in `litepqc.cores`. Ports are streams, unless described as a level or a pulse.
[`litepqc verilog`](verilog.md) lists their widths for a given code.

`Code`, `Field` and `Profile` are in `params`, `gf` and `profiles`, and q is 2^m. Lanes are a
power of two. [Performance](performance.md) has the measured cycles of whole operations, and each
core's area.
"""


def entry(path):
    module, _, name = path.rpartition(".")
    core = getattr(import_module(f"litepqc.cores.{module}"), name)
    parameters = list(inspect.signature(core.__init__).parameters.values())[1:]
    signature = re.sub(r"litepqc[\w.]*\.", "", str(inspect.Signature(parameters)))
    about, _, ports = inspect.getdoc(core).partition("\nPorts:\n")
    rows = re.findall(r"^    (\S[^:]*): (.*(?:\n        .*)*)", ports, re.MULTILINE)
    table = "".join(f"| `{port}` | {_cell(text)} |\n" for port, text in rows)
    heading = f"### {path}\n\n```python\n{name}{signature}\n```\n"
    return f"{heading}\n{about}\n| Port | Carries |\n| --- | --- |\n{table}"


def _cell(text):
    return " ".join(text.split()).replace("|", r"\|")


def page():
    parts = [INTRODUCTION]
    for title, paths in CORES.items():
        parts += [f"## {title}\n", *map(entry, paths.split())]
    return "\n".join(parts)


if __name__ == "__main__":
    print(page(), end="")
