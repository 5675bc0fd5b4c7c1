"""Generates the core reference: `python -m tests.figures.reference > docs/reference.md`."""

import gc
import inspect
import re
import warnings
from importlib import import_module

from amaranth import Signal
from amaranth.hdl import UnusedElaboratable

from litepqc.cores.mceliece.codes import find_set
from litepqc.soc.schemes.mceliece.catalogue import blocks
from tests import toys

TOY, PROFILE = find_set("m=6,t=4,n=56"), toys.PROFILES["wide"]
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

The main components in `litepqc.cores`. For those that [`litepqc verilog`](verilog.md) exports, it
lists each port's direction and width. A port whose kind is neither a stream nor a signal is an
interface, which is described in its class's module.

`Code`, `Field`, `Profile`, `Geometry` and `Scratch` are in `params`, `gf`, `profiles`,
`gf2.geometry` and `scratch`. q is 2^m, and lanes are a power of two. [Performance](performance.md)
has the measured cycles of whole operations, and each core's area.
"""


def entry(path, exported):
    module, _, name = path.rpartition(".")
    core = getattr(import_module(f"litepqc.cores.{module}"), name)
    parameters = list(inspect.signature(core.__init__).parameters.values())[1:]
    signature = re.sub(r"litepqc[\w.]*\.", "", str(inspect.Signature(parameters)))
    about, _, ports = inspect.getdoc(core).partition("\nPorts:\n")
    rows = re.findall(r"^    (\S[^:]*): (.*(?:\n        .*)*)", ports, re.MULTILINE)
    table = "".join(f"| `{port}` | {_kind(core, port)} | {_cell(text)} |\n" for port, text in rows)
    names = ", ".join(f"`--core {name}`" for name, kind in exported.items() if kind is core)
    heading = f"### {path}\n\n```python\n{name}{signature}\n```\n"
    about += f"\nIn Verilog: {names}.\n" * bool(names)
    return f"{heading}\n{about}\n| Port | Kind | Carries |\n| --- | --- | --- |\n{table}"


def _kind(core, port):
    kind = core.__annotations__[port.partition(",")[0]]
    if kind.__module__.startswith("litepqc"):
        return f"`{kind.__module__.removeprefix('litepqc.cores.')}.{kind.__name__}`"
    return "signal" if kind is Signal else "stream"


def _cell(text):
    return " ".join(text.split()).replace("|", r"\|")


def page():
    with warnings.catch_warnings(action="ignore", category=UnusedElaboratable):
        exported = {name: type(make().core) for name, make in blocks(TOY, PROFILE).items()}
        gc.collect()
    parts = [INTRODUCTION]
    for title, paths in CORES.items():
        parts += [f"## {title}\n", *(entry(path, exported) for path in paths.split())]
    return "\n".join(parts)


if __name__ == "__main__":
    print(page(), end="")
