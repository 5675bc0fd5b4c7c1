"""The commands that make up a device's operations, and what their statuses mean to a user."""

import os

from litepqc.cores.mceliece.interface import Operation, Status
from litepqc.cores.mceliece.params import HASH_BYTES, SEED_BYTES, ParameterSet
from litepqc.sw.host.errors import DeviceError, InputError
from litepqc.sw.host.results import Encapsulation
from litepqc.sw.host.schemes.mceliece.limits import check_drawable
from litepqc.sw.host.service import Outcome, Service

_DRAWS_AT_ONCE = 32  # All are rejected about once in 50,000 times at worst.


def generate(service: Service, params: ParameterSet, seed: bytes | None) -> tuple[bytes, Outcome]:
    """Returns the secret key, and leaves the public key on the device."""
    made = keygen(service, params, seed)
    ok(service.run(Operation.EXPORT_KEY, params))
    return service.take_output(params.code.secret_key_bytes), made


def encapsulate(service: Service, params: ParameterSet, random: bytes | None) -> Encapsulation:
    """Uses the public key that is on the device."""
    if random is None:
        check_drawable(params)
        _stir(service, params)
        made = service.run(Operation.ENCAP, params)
    else:
        made = _encap_from(random, service, params)
    ok(made, padded="public key")
    output = service.take_output(params.ciphertext_bytes + HASH_BYTES)
    return Encapsulation(output[:-HASH_BYTES], output[-HASH_BYTES:], made.cycles, made.attempts)


def _stir(service: Service, params: ParameterSet) -> None:
    """The result is then unpredictable if either this computer's or the device's source is."""
    ok(service.run(Operation.STIR, params, os.urandom(2 * SEED_BYTES)))


def keygen(service: Service, params: ParameterSet, seed: bytes | None) -> Outcome:
    if seed is None:
        _stir(service, params)
    return ok(service.run(Operation.KEYGEN, params, seed or b"", seed is not None))


def _encap_from(random: bytes, service: Service, params: ParameterSet) -> Outcome:
    """A rejected draw leaves no trace, so the draws can go in batches until one is accepted."""
    size = params.code.draw_bytes
    draws, batch, cycles = len(random) // size, min(_DRAWS_AT_ONCE, service.input_bytes // size), 0
    for first in range(0, draws, batch):
        data = random[first * size : min(first + batch, draws) * size]
        made = service.run(Operation.ENCAP, params, data, supplied=True)
        cycles += made.cycles
        if made.status is not Status.RANDOM_EXHAUSTED:
            return Outcome(made.status, first + made.attempts, cycles)
    raise InputError(
        f"the random input ran out: its {len(random)} bytes give {draws} of the draws of {size} "
        "bytes, and none is usable; supply more"
    )


def ok(outcome: Outcome, padded: str = "input") -> Outcome:
    match outcome.status:
        case Status.OK:
            return outcome
        case Status.BAD_PADDING:
            raise InputError(f"the {padded} has padding bits that are not zero")
        case Status.NOISE_FAILED | Status.NOT_SEEDED:
            raise DeviceError("the device's noise source has failed, and it has no other entropy")
        case Status.BAD_OPERATION:
            raise DeviceError("the device was built without an operation that this needs")
        case Status.NOT_DECODED:
            raise InputError("decryption failed: no error vector of weight t has this ciphertext")
        case Status.NO_KEY:
            raise DeviceError("the device keeps no secret key")
        case Status.LOCKED:
            raise DeviceError(
                "the device is locked: no key can leave it, replace the one it has, or decrypt"
            )
        case Status.ABORTED | Status.TIMED_OUT:
            raise DeviceError("the engine did not finish, and has wiped itself and any key")
        case status:
            raise DeviceError(f"the engine failed with status {status.name}")
