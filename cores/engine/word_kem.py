"""The operations of a KEM whose keys lie in memory as the standard's bytes."""

from collections.abc import Callable, Collection
from enum import Enum
from functools import partial

from litepqc.cores.engine import generator
from litepqc.cores.engine.operations import FINGERPRINT_BYTES
from litepqc.cores.engine.shell import Routines
from litepqc.cores.engine.wide_hasher import WideHasher
from litepqc.cores.engine.word_machine import WordMachine

_Routine = Callable[[], None]


def kem_routines(
    machine: WordMachine[WideHasher],
    built: Collection[Enum],
    public_key_bytes: int,
    *,
    generate: _Routine,
    encapsulate: _Routine,
    load: _Routine,
    decapsulate: _Routine,
    export: _Routine,
) -> Routines:
    """Those of the operations that are `built`, and of the others that come with them."""
    operation = type(next(iter(built)))
    routines: Routines = {
        operation["FINGERPRINT"]: partial(_fingerprint, machine, public_key_bytes),
        operation["RANDOM"]: partial(generator.give, machine),
    }
    if generates := operation["KEYGEN"] in built:
        routines[operation["KEYGEN"]] = generate
    if operation["ENCAP"] in built:
        routines[operation["ENCAP"]] = encapsulate
    if decapsulates := operation["DECAP"] in built:
        routines |= {operation["LOAD_KEY"]: load, operation["DECAP"]: decapsulate}
    if generates or decapsulates:
        routines[operation["EXPORT_KEY"]] = export
        routines[operation["LOCK"]] = partial(machine.remember, "locked")
    return routines


def _fingerprint(machine: WordMachine[WideHasher], key_bytes: int) -> None:
    machine.open_words(machine.command.public_key, key_bytes)
    with machine.hashing():
        machine.pour(machine.intake.words, machine.hasher.i_words, size=key_bytes)
    machine.open_output()
    machine.copy(machine.hasher.bytes, machine.writer.i, count=FINGERPRINT_BYTES)
