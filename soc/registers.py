"""Generates docs/reference/registers.md."""

import inspect

from litepqc.cores.build import Build
from litepqc.cores.engine.contract import ALIGNMENT
from litepqc.cores.scheme import FORM_OFFSET, AnyScheme
from litepqc.cores.schemes import SCHEMES
from litepqc.soc.export.register_tables import code_tables, own_codes, register_table
from litepqc.soc.fpga.boards import BOARDS
from litepqc.soc.markdown import markdown_table
from litepqc.soc.sim.simulated_soc import SimulatedTarget

_INTRODUCTION = f"""\
# Registers

<!-- From the CSRs, by: python -m litepqc.soc.registers > docs/reference/registers.md -->

This page is for those who write a driver. [Ours](soc.md#the-c-driver) is in C. Software and the
engine exchange data in `buffers`, a region of their common memory.

## Driving the engine

1. Where there is SDRAM, initialise it and write 1 to `mceliece_enable`.
2. Seed the random generator with `STIR` or `HARVEST`, unless every command will be `supplied`.
3. Put the input in `buffers`, and write the offsets and the length that the operation uses.
   Offsets are multiples of {ALIGNMENT}, and the engine may write up to the next such multiple.
   With a [port of over 512 bits](engine.md#a-port-as-wide-as-a-row), they are multiples of
   its word.
4. Write `mceliece_command`.
5. Wait for the interrupt and clear it in `mceliece_ev_pending`, or poll `mceliece_status.busy`.
6. Check `mceliece_status.code`. The output is in `buffers`.

```c
mceliece_public_key_write(0);
mceliece_command_write(MCELIECE_OP_KEYGEN | 1 << CSR_MCELIECE_COMMAND_SEMI_SYSTEMATIC_OFFSET);
while (mceliece_status_read() & 1 << CSR_MCELIECE_STATUS_BUSY_OFFSET) {{}}
bool made = mceliece_status_read() >> CSR_MCELIECE_STATUS_CODE_OFFSET == MCELIECE_STATUS_OK;
```

Data are the standard's bytes, the first in the low bits of a word: the bytes `01 02 03 04` are the
word `0x04030201`. The one exception is a public key, whose `MCELIECE_ROWS` rows of
`MCELIECE_ROW_BYTES` lie `MCELIECE_ROW_STRIDE` bytes apart.

The next two tables hold for every scheme. Each scheme's own section names the rows that it lacks,
and its tables add further rows and details.
"""

_PERIPHERALS = {
    "serial": "The serial port of this project's SoC, with DMA for the link.",
    "sdram": "Start-up of the SDRAM, on boards. With a DDR3, LiteDRAM's `dfii` registers replace "
    "`command`, and they and the PHY's `ddrphy` work only until `start` is written.",
    "noise": "The noise source, on boards.",
    "status_led": "The LED, on boards.",
}


def _further_engine(scheme: AnyScheme) -> str:
    name = scheme.name
    flags = (
        (place, f"`{flag.name}`", flag.in_command)
        for place, flag in enumerate(scheme.flags, FORM_OFFSET)
    )
    table = markdown_table((f"Bit of `{name}_command`", "Flag", "Meaning"), flags)
    parts = [
        f"## {scheme.title}\n",
        f"Its engine has the same registers at the same offsets, as `{name}_*`, and works in "
        f"`{scheme.region}`.\nIts constants are `{name.upper()}_*`.\n",
        f"{inspect.getdoc(scheme)}\n",
        *[table] * bool(scheme.flags),
        own_codes(scheme),
    ]
    return "\n".join(parts)


def page() -> str:
    """The first scheme is the example, and the others tell only how they differ."""
    first, *others = SCHEMES.values()
    board, params = BOARDS["ulx3s-85f"], next(iter(first.sets.values()))
    soc = SimulatedTarget([Build(params, first.least_profile(board.port_width))], board, None)
    soc.finalize()
    parts = [_INTRODUCTION, code_tables(), f"## {first.title}\n", own_codes(first)]
    for name, purpose in {first.name: "The engine.", **_PERIPHERALS}.items():
        parts += [
            f"## `{name}`\n",
            f"{purpose} Offsets are from `CSR_{name.upper()}_BASE`.\n",
            register_table(name, soc.csr_regions[name].obj),
        ]
    return "\n".join([*parts, *map(_further_engine, others)])


if __name__ == "__main__":
    print(page(), end="")
