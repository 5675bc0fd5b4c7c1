"""Generates docs/reference/registers.md."""

from collections.abc import Iterator, Sequence
from typing import Any

from litex.soc.interconnect.csr import CSRStorage

from litepqc.cores.engine.contract import ALIGNMENT
from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.cores.mceliece.profiles import SMALL
from litepqc.cores.schemes import SCHEMES
from litepqc.soc.fpga.boards import BOARDS
from litepqc.soc.markdown import bit_range, markdown_table
from litepqc.soc.schemes.frodo import meanings as frodo
from litepqc.soc.schemes.mceliece import meanings as mceliece
from litepqc.soc.schemes.xmss import meanings as xmss
from litepqc.soc.sim.simulated_target import SimulatedTarget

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
"""

_OTHER_SCHEMES = """\
## FrodoKEM

Its engine has the same registers at the same offsets, as `frodo_*`, and works in `frodo_buffers`.
Its constants are `FRODO_*`. In `frodo_command`, `ephemeral` is bit 4 and bit 5 is unused, and in
`frodo_strap`, `ephemeral` is bit 0. It has no `ENCRYPT` or `DECRYPT`, and a public key lies in
memory as the standard's bytes. Only `STIR` and `HARVEST` use the length. The `DECAP` of a masked
engine needs the random generator. `LOAD_KEY` has one more status, `BAD_KEY` (13), for a key whose S
has an entry below -16 or above 15.

## XMSS

Its engine has those registers too, as `xmss_*`, and works in `xmss_buffers`. Its constants are
`XMSS_*`. A message may come in parts, of which all but the last are multiples of 64 bytes. In
`xmss_command`, bit 4 is `resumed`, for each part but the first, and bit 5 is `more`, for each but
the last. An index in memory has 8 bytes, the highest first, even where it begins a signature.
`xmss_attempts` counts the trees that were built, and `xmss_cycles` wraps at 2^32.
"""

_OWN_MEANINGS: dict[str, Any] = {"mceliece": mceliece, "frodo": frodo, "xmss": xmss}
"""Each scheme's `OPERATIONS` and `STATUSES`. The two tables below have those that all share."""

_OPERATIONS = {
    "LOAD_KEY": ("A secret key at `input`.", "Loads it."),
    "EXPORT_KEY": ("Nothing.", "Writes the loaded secret key at `output`."),
    "STIR": ("`length` bytes at `input`.", "Mixes them into the random generator."),
    "HARVEST": ("`length` bytes of noise.", "Mixes them into the random generator."),
    "LOCK": (
        "Nothing.",
        "Until the next wipe, the loaded key, or else the next, cannot be exported or replaced.",
    ),
    "ZEROIZE": ("Nothing.", "Wipes the key, the lock and the generator, as reset does."),
    "RANDOM": ("Nothing.", "Writes 32 bytes from the random generator at `output`."),
}

_STATUSES = {
    "OK": "Done. A ciphertext that is rejected gives this too.",
    "BAD_OPERATION": "This build has no such operation.",
    "BAD_ADDRESS": "A buffer is not aligned, or does not lie within `{region}`.",
    "NO_KEY": "No secret key is loaded.",
    "NOT_SEEDED": "Since the last wipe, no `STIR` has had 32 bytes, and no `HARVEST` 160.",
    "NOISE_FAILED": "The noise source has failed a health test, or there is none.",
    "LOCKED": "The key is locked.",
    "ABORTED": "`{name}_abort` has ended the command, and all is wiped.",
    "TIMED_OUT": "The command took too long, or the memory stopped, and all is wiped.",
}

_PERIPHERALS = {
    "mceliece": "The engine.",
    "serial": "The serial port of this project's SoC, with DMA for the link.",
    "sdram": "Start-up of the SDRAM, on boards.",
    "noise": "The noise source, on boards.",
    "status_led": "The LED, on boards.",
}

_EVENTS = {
    "ev_status": "The level of each event.",
    "ev_pending": "Events that have occurred. Write 1 to clear one.",
    "ev_enable": "Events that raise the interrupt while they are pending.",
}


def _register_rows(peripheral: str, registers: Sequence[Any]) -> Iterator[Sequence[object]]:
    for index, register in enumerate(registers):
        writable = isinstance(register, CSRStorage) or not register.read_only
        start = (f"0x{4 * index:02x}", f"`{peripheral}_{register.name}`", "RW" if writable else "R")
        if register.name in _EVENTS:
            yield (*start, "0", f"{_EVENTS[register.name]} The only one is the end of a command.")
            continue
        fields = register.fields.fields if hasattr(register, "fields") else []
        yield (*start, "" if fields else bit_range(0, register.size), register.description)
        for field in fields:
            yield "", f"`.{field.name}`", "", bit_range(field.offset, field.size), field.description


def register_table(peripheral: str, registers: Sequence[Any]) -> str:
    rows = _register_rows(peripheral, registers)
    return markdown_table(("Offset", "Register", "Access", "Bits", "Meaning"), rows)


def _own_table(name: str) -> str:
    """The operations and statuses that mean something else in the scheme called `name`."""
    own = _OWN_MEANINGS[name]
    rows = [(op.value, f"`{op.name}`", *text) for op, text in own.OPERATIONS.items()]
    statuses = [(each.value, f"`{each.name}`", text) for each, text in own.STATUSES.items()]
    operations = markdown_table(("Value", "Operation", "Takes", "Does"), rows)
    return f"{operations}\n{markdown_table(('Value', 'Status', 'Meaning'), statuses)}"


def code_tables(name: str = "mceliece") -> str:
    """The sections on the operations and statuses of the scheme called `name`."""
    scheme, own = SCHEMES[name], _OWN_MEANINGS[name]
    operations = (
        (op.value, f"`{op.name}`", *(own.OPERATIONS.get(op) or _OPERATIONS[op.name]))
        for op in scheme.operation_type
    )
    shared = {key: text.format(name=name, region=scheme.region) for key, text in _STATUSES.items()}
    statuses = (
        (status.value, f"`{status.name}`", own.STATUSES.get(status) or shared[status.name])
        for status in scheme.status_type
    )
    parts = [
        "## Operations\n",
        markdown_table(("Value", "Operation", "Takes", "Does"), operations),
        "## Statuses\n",
        markdown_table(("Value", "Status", "Meaning"), statuses),
    ]
    return "\n".join(parts)


def page() -> str:
    soc = SimulatedTarget(PARAMETER_SETS["mceliece348864"], SMALL, BOARDS["ulx3s-85f"], None)
    soc.finalize()
    parts = [_INTRODUCTION, code_tables()]
    for name, purpose in _PERIPHERALS.items():
        parts += [
            f"## `{name}`\n",
            f"{purpose} Offsets are from `CSR_{name.upper()}_BASE`.\n",
            register_table(name, soc.csr_regions[name].obj),
        ]
    return "\n".join([*parts, _OTHER_SCHEMES, _own_table("xmss")])


if __name__ == "__main__":
    print(page(), end="")
