"""Generates the register reference: `python -m litepqc.soc.registers > docs/registers.md`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from litex.soc.interconnect.csr import CSRStorage

from litepqc.cores.kem.interface import ALIGNMENT, Operation, Status
from litepqc.cores.params import PARAMETER_SETS
from litepqc.cores.profiles import SMALL
from litepqc.soc.boards import BOARDS
from litepqc.soc.simulated_target import SimulatedTarget

_INTRODUCTION = f"""\
# Registers

<!-- Generated from the CSRs by: python -m litepqc.soc.registers > docs/registers.md -->

This page is for those who write firmware, or put the engine in a LiteX SoC of their own.

## Adding the engine to a SoC

```python
from litepqc.cores.params import PARAMETER_SETS
from litepqc.cores.profiles import BALANCED
from litepqc.soc.accelerator import add_mceliece

soc.add_sdram("sdram", phy=phy, module=chip, size=0x0100_0000)
add_mceliece(soc, PARAMETER_SETS["mceliece348864f"], BALANCED, sdram_base=0x0100_0000)
```

This adds the registers `mceliece_*`, an interrupt, the constants `MCELIECE_*` in `soc.h`, and
`buffers`, an uncached region of 2 MiB through which software and the engine exchange data. Read and
write it only in whole, aligned 32-bit words.

If the profile keeps the systemizer's records off chip, they follow `buffers` in the SDRAM. They
reveal the secret key, so no bus region covers them. LiteDRAM's standard `dfii` registers can still
read any address; the SoC of this project has [`sdram`](#sdram) in their place.

## Driving the engine

1. Where there is SDRAM, initialise it and write 1 to `mceliece_enable`.
2. Seed the random generator with `STIR` or `HARVEST`, unless every command will be `supplied`.
3. Put the input in `buffers`, and write the offsets and the length that the operation uses.
   Offsets are multiples of {ALIGNMENT}, and the engine may write up to the next such multiple.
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

_OPERATIONS = {
    Operation.KEYGEN: (
        "If `supplied`, a 32-byte seed at `input`.",
        "Writes the public key at `public_key`. The secret key stays loaded.",
    ),
    Operation.ENCAP: (
        "The key at `public_key`. If `supplied`, up to `length` random bytes at `input`.",
        "Writes the ciphertext and then the shared secret at `output`.",
    ),
    Operation.DECAP: ("A ciphertext at `input`.", "Writes the shared secret at `output`."),
    Operation.LOAD_KEY: ("A secret key at `input`.", "Loads it."),
    Operation.EXPORT_KEY: ("Nothing.", "Writes the loaded secret key at `output`."),
    Operation.STIR: ("`length` bytes at `input`.", "Mixes them into the random generator."),
    Operation.HARVEST: ("`length` bytes of noise.", "Mixes them into the random generator."),
    Operation.LOCK: (
        "Nothing.",
        "Until the next wipe, the loaded key, or else the next, cannot be exported or replaced.",
    ),
    Operation.ZEROIZE: ("Nothing.", "Wipes the key, the lock and the generator, as reset does."),
}

_STATUSES = {
    Status.OK: "Done. A ciphertext that is rejected gives this too.",
    Status.BAD_OPERATION: "There is no such operation.",
    Status.BAD_ADDRESS: "A buffer is not aligned, or does not lie within `buffers`.",
    Status.NO_KEY: "No secret key is loaded.",
    Status.NOT_SEEDED: "Since the last wipe, no `STIR` has had 32 bytes, and no `HARVEST` 160.",
    Status.RANDOM_EXHAUSTED: "The supplied bytes ran out before a draw was accepted.",
    Status.BAD_PADDING: "The public key or the ciphertext has padding bits that are not zero.",
    Status.NOISE_FAILED: "The noise source has failed a health test, or there is none.",
    Status.LOCKED: "The key is locked.",
    Status.ABORTED: "`mceliece_abort` has ended the command, and all is wiped.",
    Status.TIMED_OUT: "A fault made the command take too long, and all is wiped.",
}

_PERIPHERALS = {
    "mceliece": "The engine.",
    "serial": "The serial port of this project's SoC, with DMA for the link.",
    "sdram": "Start-up of the SDRAM, on boards.",
}

_EVENTS = {
    "ev_status": "The level of each event.",
    "ev_pending": "Events that have occurred. Write 1 to clear one.",
    "ev_enable": "Events that raise the interrupt while they are pending.",
}


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def _bits(offset: int, size: int) -> str:
    return f"{offset + size - 1}:{offset}" if size > 1 else str(offset)


def _register_rows(peripheral: str, registers: Sequence[Any]) -> Iterator[Sequence[object]]:
    for index, register in enumerate(registers):
        writable = isinstance(register, CSRStorage) or not register.read_only
        start = (f"0x{4 * index:02x}", f"`{peripheral}_{register.name}`", "RW" if writable else "R")
        if register.name in _EVENTS:
            yield (*start, "0", f"{_EVENTS[register.name]} The only one is the end of a command.")
            continue
        fields = register.fields.fields if hasattr(register, "fields") else []
        yield (*start, "" if fields else _bits(0, register.size), register.description)
        for field in fields:
            yield "", f"`.{field.name}`", "", _bits(field.offset, field.size), field.description


def page() -> str:
    soc = SimulatedTarget(PARAMETER_SETS["mceliece348864"], SMALL, BOARDS["ulx3s-85f"], None)
    soc.finalize()
    operations = ((op.value, f"`{op.name}`", *_OPERATIONS[op]) for op in Operation)
    statuses = ((status.value, f"`{status.name}`", _STATUSES[status]) for status in Status)
    parts = [
        _INTRODUCTION,
        "## Operations\n",
        _table(("Value", "Operation", "Takes", "Does"), operations),
        "## Statuses\n",
        _table(("Value", "Status", "Meaning"), statuses),
    ]
    for name, purpose in _PERIPHERALS.items():
        rows = _register_rows(name, soc.csr_regions[name].obj)
        parts += [
            f"## `{name}`\n",
            f"{purpose} Offsets are from `CSR_{name.upper()}_BASE`.\n",
            _table(("Offset", "Register", "Access", "Bits", "Meaning"), rows),
        ]
    return "\n".join(parts)


if __name__ == "__main__":
    print(page(), end="")
