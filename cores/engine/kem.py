"""The operations of a KEM whose keys lie in memory as the standard's bytes."""

from collections.abc import Callable, Collection
from enum import Enum
from functools import partial
from typing import Any

from litepqc.cores.engine import generator
from litepqc.cores.engine.buffers import Extent, Extents
from litepqc.cores.engine.machine import Machine
from litepqc.cores.engine.operations import FINGERPRINT_BYTES
from litepqc.cores.engine.shell import Routines
from litepqc.cores.engine.word_machine import WordMachine

_Routine = Callable[[], None]


def kem_routines(
    machine: Machine[Any],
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


def kem_extents(machine: Machine[Any], params: Any, random_bytes: int) -> dict[Any, Extents]:  # noqa: ANN401 - a `KemSet`
    """The buffers of those operations, for a KEM that has only one form."""
    operation, supplied = machine.command.operation.shape(), machine.command.supplied
    public_key, secret_key = Extent(params.public_key_bytes), Extent(params.secret_key_bytes)
    return {
        operation.KEYGEN: {"public_key": public_key, "input": Extent(params.seed_bytes, supplied)},
        operation.ENCAP: {
            "public_key": public_key,
            "input": Extent(random_bytes, supplied),
            "output": Extent(params.ciphertext_bytes + params.shared_secret_bytes),
        },
        operation.DECAP: {
            "input": Extent(params.ciphertext_bytes),
            "output": Extent(params.shared_secret_bytes),
        },
        operation.LOAD_KEY: {"input": secret_key},
        operation.EXPORT_KEY: {"output": secret_key},
        operation.FINGERPRINT: {"public_key": public_key, "output": Extent(FINGERPRINT_BYTES)},
    }


def _fingerprint(machine: Machine[Any], key_bytes: int) -> None:
    if isinstance(machine, WordMachine):
        machine.open_words(machine.command.public_key, key_bytes)
        with machine.hashing():
            machine.pour(machine.intake.words, machine.hasher.i_words, size=key_bytes)
    else:
        machine.open_input(machine.command.public_key, key_bytes)
        with machine.hashing() as message:
            machine.copy(machine.reader.bytes, message, count=key_bytes)
    machine.open_output()
    machine.copy(machine.hasher.bytes, machine.writer.i, count=FINGERPRINT_BYTES)
