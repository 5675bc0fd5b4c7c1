"""Prints the core reference, which is generated from the docstrings."""

import gc
import inspect
import re
import warnings
from collections.abc import Mapping
from importlib import import_module
from typing import get_type_hints

from amaranth import Signal
from amaranth.hdl import UnusedElaboratable

from litepqc.cores.mceliece.codes import find_set
from litepqc.cores.mceliece.profiles import SMALL
from litepqc.soc.schemes.mceliece.lab import LAB

TOY, PROFILE = find_set("m=6,t=4,n=56"), SMALL
CORES = {
    "Whole operations": "encapsulator.Encapsulator",
    "Niederreiter": "niederreiter.irreducible.Irreducible niederreiter.fixed_weight.FixedWeight "
    "niederreiter.encryptor.Encryptor",
    "Decoding": "decoding.syndrome.Syndrome decoding.berlekamp_massey.BerlekampMassey "
    "decoding.fft.AdditiveFFT",
    "Fields": "field.gf.Multiplier field.inverter.Inverter field.poly.Multiplier",
    "Matrices": "gf2.reducer.Reducer field.gfm_systemizer.Systemizer",
    "Permutations": "ordering.sort.Sorter ordering.shuffle.Shuffle "
    "ordering.control_bits.ControlBits ordering.benes.Network",
    "The number-theoretic transform": "ntt.modulus.Multiplier ntt.butterfly.Butterfly "
    "ntt.transform.Transform",
    "Hashing and noise": "hashes.shake.Shake256 common.health.HealthTests",
    "The cipher": "cipher.aead.ChaCha20Poly1305",
}

INTRODUCTION = """\
# Cores

<!-- Made by: python -m litepqc.sw.figures.reference > docs/reference/cores.md -->

These are the blocks that you can use alone, in Amaranth or [as Verilog](verilog.md#blocks). The
[engine](engine.md) has its own page, and its inner parts have docstrings of this same form. Paths
begin at `litepqc.cores.mceliece`, but those in `ntt`, `hashes`, `cipher` and `common` at
`litepqc.cores`.

`Code`, `Field` and `Scratch` are in `params`, `field.gf` and `common.scratch`, and `Modulus` and
`Ring` in `ntt.modulus` and `ntt.ring`. For Classic McEliece q is 2^m. Lanes are a power of two.
[Performance](performance.md) has the measured cycles of whole operations, and each core's area.
"""


def entry(path: str, exported: Mapping[str, type]) -> str:
    module, _, name = path.rpartition(".")
    is_shared = module.startswith(("ntt", "hashes", "cipher", "common"))
    package = "cores" if is_shared else "cores.mceliece"
    core = getattr(import_module(f"litepqc.{package}.{module}"), name)
    parameters = list(inspect.signature(core.__init__).parameters.values())[1:]
    signature = re.sub(r"litepqc[\w.]*\.", "", str(inspect.Signature(parameters)))
    about, _, ports = (inspect.getdoc(core) or "").partition("\nPorts:\n")
    rows = re.findall(r"^    (\S[^:]*): (.*(?:\n        .*)*)", ports, re.MULTILINE)
    table = "".join(f"| `{port}` | {_kind(core, port)} | {_cell(text)} |\n" for port, text in rows)
    names = ", ".join(f"`--core {name}`" for name, kind in exported.items() if kind is core)
    heading = f"### {path}\n\n```python\n{name}{signature}\n```\n"
    if names:
        about += f"\nIn Verilog: {names}.\n"
    return f"{heading}\n{about}\n| Port | Kind | Carries |\n| --- | --- | --- |\n{table}"


def _kind(core: type, port: str) -> str:
    kind = get_type_hints(core)[port.partition(",")[0]]
    if kind.__module__.startswith("litepqc"):
        module = kind.__module__.removeprefix("litepqc.cores.").removeprefix("mceliece.")
        return f"`{module}.{kind.__name__}`"
    return "signal" if kind is Signal else "stream"


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")


def page() -> str:
    with warnings.catch_warnings(action="ignore", category=UnusedElaboratable):
        exported = {
            name: type(each.block(TOY, PROFILE).core()) for name, each in LAB.exported.items()
        }
        gc.collect()
    parts = [INTRODUCTION]
    for title, paths in CORES.items():
        parts += [f"## {title}\n", *(entry(path, exported) for path in paths.split())]
    return "\n".join(parts)


if __name__ == "__main__":
    print(page(), end="")
