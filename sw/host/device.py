"""Classic McEliece on a board or in the simulator."""

import os
from collections.abc import Generator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Self

from litepqc.cores.kem.interface import Operation, Status
from litepqc.cores.params import HASH_BYTES, SEED_BYTES, ParameterSet
from litepqc.cores.profiles import Profile
from litepqc.soc.errors import BuildError
from litepqc.soc.simulator import Simulator
from litepqc.sw.host import sizes
from litepqc.sw.host.errors import DeviceError, InputError
from litepqc.sw.host.line import Line
from litepqc.sw.host.link import Link
from litepqc.sw.host.profiles import find_profile
from litepqc.sw.host.service import Command, Info, KeyState, Outcome, Progress, Service

DEFAULT_BAUDRATE = 3_000_000
DEFAULT_TIMEOUT = 8.0
SIMULATOR_TIMEOUT = 300.0  # It may be starved of CPU time, and its death shows at once anyway.

_DRAWS_AT_ONCE = 32  # All are rejected about once in 50,000 times at worst.


@dataclass(frozen=True)
class KeyPair:
    public_key: bytes = field(repr=False)
    secret_key: bytes = field(repr=False)
    cycles: int
    attempts: int


@dataclass(frozen=True)
class PublicKey:
    public_key: bytes = field(repr=False)
    cycles: int
    attempts: int


@dataclass(frozen=True)
class Encapsulation:
    ciphertext: bytes
    shared_secret: bytes = field(repr=False)
    cycles: int
    attempts: int


@dataclass(frozen=True)
class Decapsulation:
    shared_secret: bytes = field(repr=False)
    cycles: int
    load_cycles: int


class Device:
    """The litepqc on `port`, a serial port's path or a pyserial URL. Close it, or use `with`.

    Keys, ciphertexts and seeds are the standard's raw bytes. `params` names a parameter set; a
    `ParameterSet` serves for a code that is not in the standard. Cycles come from the engine's
    counter. Methods raise `InputError` or `DeviceError`, and the device stays usable after either.

    An operation may take any time, but the device may be silent for only `timeout` seconds.
    """

    def __init__(
        self,
        port: str | os.PathLike[str],
        *,
        baudrate: int = DEFAULT_BAUDRATE,
        progress: Progress | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        self._progress = progress
        self._default_set: ParameterSet | None = None
        self._link = Link(Line(os.fspath(port), baudrate, timeout), timeout)
        with ExitStack() as resources:
            resources.callback(self._link.close)
            self._service: Service | None = Service(self._link, progress)
            self.info: Info = self._service.info
            self._resources = resources.pop_all()

    @classmethod
    def simulate(
        cls,
        params: str | ParameterSet,
        profile: str | os.PathLike[str] | Profile = "fast",
        board: str | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """A device with a simulator of its own, which is built on first use.

        `profile` may be a name, or the path of a TOML file.
        """
        params = _parameter_set(params)
        if not isinstance(profile, Profile):
            profile = find_profile(profile)

        def report(step: str) -> None:
            if progress:
                progress(step, 0, None)

        with ExitStack() as resources:
            try:
                simulator = Simulator(params, profile, board, progress=report)
                resources.enter_context(simulator)
            except BuildError as error:
                raise DeviceError(str(error)) from error
            device = cls(simulator.port, progress=progress, timeout=SIMULATOR_TIMEOUT)
            resources.enter_context(device._resources)
            device._resources, device._default_set = resources.pop_all(), params
        return device

    def keygen(self, params: str | ParameterSet, seed: bytes | None = None) -> KeyPair:
        """A new key pair. Whoever knows `seed`, the 32 bytes that it draws, knows the key."""
        params, seed = _parameter_set(params), _seed(seed)
        with self._session(params) as service:
            secret_key, made = self._generate(service, params, seed)
            return KeyPair(service.read_public_key(), secret_key, made.cycles, made.attempts)

    def keygen_kept(self, params: str | ParameterSet, seed: bytes | None = None) -> PublicKey:
        """The same, but the secret key stays in the engine, until `zeroize` or a reset."""
        params, seed = _parameter_set(params), _seed(seed)
        with self._session(params) as service:
            made = _keygen(service, params, seed)
            public_key = service.read_public_key()
            _ok(service.run(Command.KEEP))  # A key whose public half did not arrive is dropped.
            return PublicKey(public_key, made.cycles, made.attempts)

    def encap(
        self,
        public_key: bytes,
        params: str | ParameterSet | None = None,
        random: bytes | None = None,
    ) -> Encapsulation:
        """A shared secret and its ciphertext. `random` is the bytes to draw; spare ones are fine.

        Without `params`, the set is the one given to `simulate`, or else the key's plain set.
        """
        public_key = _bytes(public_key, "public key")
        params = params or self._default_set
        if isinstance(params, ParameterSet):
            _check_size(public_key, "public key", params.code.public_key_bytes, params)
        else:
            params = sizes.for_public_key(len(public_key), params)
        if random is not None and len(random := _bytes(random, "random")) < params.code.draw_bytes:
            raise InputError(
                f"the random input has {len(random)} bytes; {params.name} draws "
                f"{params.code.draw_bytes} for each attempt"
            )
        with self._session(params) as service:
            service.write_public_key(public_key)
            return self._encapsulate(service, params, random)

    def decap(
        self, secret_key: bytes, ciphertext: bytes, params: str | ParameterSet | None = None
    ) -> Decapsulation:
        """The shared secret. As the standard requires, a forged ciphertext just gives another."""
        secret_key, ciphertext = _bytes(secret_key, "secret key"), _bytes(ciphertext, "ciphertext")
        if isinstance(params, ParameterSet):
            _check_size(secret_key, "secret key", params.code.secret_key_bytes, params)
            _check_size(ciphertext, "ciphertext", params.ciphertext_bytes, params)
        else:
            params = sizes.for_secret_key(len(secret_key), len(ciphertext), params)
        with self._session(params) as service:
            loaded = _ok(service.run(Operation.LOAD_KEY, params, secret_key))
            made = _ok(service.run(Operation.DECAP, params, ciphertext), padded="ciphertext")
            return Decapsulation(service.take_output(HASH_BYTES), made.cycles, loaded.cycles)

    def decap_kept(
        self, ciphertext: bytes, params: str | ParameterSet | None = None
    ) -> Decapsulation:
        """`decap` with the key that the device keeps, from `keygen_kept` or from its console."""
        ciphertext, params = _bytes(ciphertext, "ciphertext"), params or self._default_set
        if not isinstance(params, ParameterSet):
            size = sizes.parameter_set(params or self.info.code).code.secret_key_bytes
            params = sizes.for_secret_key(size, len(ciphertext), params)
        _check_size(ciphertext, "ciphertext", params.ciphertext_bytes, params)
        with self._session(params) as service:
            made = _ok(service.run(Operation.DECAP, params, ciphertext), padded="ciphertext")
            return Decapsulation(service.take_output(HASH_BYTES), made.cycles, 0)

    def key_state(self) -> KeyState:
        with self._session() as service:
            return service.key_state()

    def lock(self) -> None:
        """Has the engine refuse to export or replace the key that it keeps, or else the next."""
        self._run(Operation.LOCK)

    def zeroize(self) -> None:
        """Wipes the key, the lock and the random generator."""
        self._run(Operation.ZEROIZE)

    def selftest(self) -> None:
        """Runs known answers through the three operations. The device must keep no key."""
        self._run(Command.SELF_TEST)

    def close(self) -> None:
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _run(self, command: Operation | Command) -> None:
        with self._session() as service:
            _ok(service.run(command))

    @contextmanager
    def _session(self, params: ParameterSet | None = None) -> Generator[Service]:
        """An operation that ends in an exception takes its session with it."""
        service, self._service = self._service or Service(self._link, self._progress), None
        self.info = service.info
        if params and not service.offers(params.code):
            raise DeviceError(f"the device was built for {self.info.code}, not for {params.name}")
        yield service
        self._service = service

    @staticmethod
    def _generate(
        service: Service, params: ParameterSet, seed: bytes | None
    ) -> tuple[bytes, Outcome]:
        """Returns the secret key, and leaves the public key on the device."""
        made = _keygen(service, params, seed)
        _ok(service.run(Operation.EXPORT_KEY, params))
        return service.take_output(params.code.secret_key_bytes), made

    @staticmethod
    def _encapsulate(service: Service, params: ParameterSet, random: bytes | None) -> Encapsulation:
        """Uses the public key that is on the device."""
        if random is None:
            _stir(service, params)
            made = service.run(Operation.ENCAP, params)
        else:
            made = _encap_from(random, service, params)
        _ok(made, padded="public key")
        output = service.take_output(params.ciphertext_bytes + HASH_BYTES)
        return Encapsulation(output[:-HASH_BYTES], output[-HASH_BYTES:], made.cycles, made.attempts)


def _parameter_set(params: str | ParameterSet) -> ParameterSet:
    return params if isinstance(params, ParameterSet) else sizes.parameter_set(params)


def _bytes(value: object, what: str) -> bytes:
    if not isinstance(value, bytes | bytearray | memoryview):
        raise InputError(f"the {what} must be bytes, not {type(value).__name__}")
    return bytes(value)


def _seed(seed: bytes | None) -> bytes | None:
    if seed is not None and len(seed := _bytes(seed, "seed")) != SEED_BYTES:
        raise InputError(f"the seed has {len(seed)} bytes; expected {SEED_BYTES}")
    return seed


def _check_size(data: bytes, what: str, size: int, params: ParameterSet) -> None:
    if len(data) != size:
        raise InputError(f"the {what} has {len(data)} bytes; expected {size} ({params.name})")


def _stir(service: Service, params: ParameterSet) -> None:
    """The result is then unpredictable if either this computer's or the device's source is."""
    _ok(service.run(Operation.STIR, params, os.urandom(2 * SEED_BYTES)))


def _keygen(service: Service, params: ParameterSet, seed: bytes | None) -> Outcome:
    if seed is None:
        _stir(service, params)
    return _ok(service.run(Operation.KEYGEN, params, seed or b"", seed is not None))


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


def _ok(outcome: Outcome, padded: str = "input") -> Outcome:
    match outcome.status:
        case Status.OK:
            return outcome
        case Status.BAD_PADDING:
            raise InputError(f"the {padded} has padding bits that are not zero")
        case Status.NOISE_FAILED | Status.NOT_SEEDED:
            raise DeviceError("the device's noise source has failed, and it has no other entropy")
        case Status.NO_KEY:
            raise DeviceError("the device keeps no secret key")
        case Status.LOCKED:
            raise DeviceError(
                "the device is locked: no key can leave it, or replace the one it has"
            )
        case Status.ABORTED | Status.TIMED_OUT:
            raise DeviceError("the engine did not finish, and has wiped itself and any key")
        case status:
            raise DeviceError(f"the engine failed with status {status.name}")
