"""The engines of a board or of the simulator."""

import itertools
import os
from collections.abc import Generator, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cached_property
from hashlib import sha256
from typing import BinaryIO, cast

from litepqc.cores.scheme import AnySet, KemSet, SignerSet
from litepqc.soc.link import Command
from litepqc.sw.host import arguments
from litepqc.sw.host.connection import Connection, Params
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles import readers
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.results import (
    Decapsulation,
    Decryption,
    Encapsulation,
    Encryption,
    KeptKey,
    KeyPair,
    PublicKey,
    Signature,
    Verification,
)
from litepqc.sw.host.schemes import (
    conventions_for,
    conventions_of,
    matching,
    only_bare,
    only_kem,
    only_signer,
    scheme_named,
    signers,
    soundness,
)
from litepqc.sw.host.schemes.held_key import HeldKey
from litepqc.sw.host.schemes.kem_client import KemClient
from litepqc.sw.host.schemes.signer_client import SignerClient

_Message = bytes | BinaryIO


class Device(Connection):
    """The litepqc on `port`, a serial port's path or a pyserial URL. Close it, or use `with`.

    Keys, ciphertexts and seeds are the standard's raw bytes. `params` is a `ParameterSet`, or a
    name as for `--params`. Methods raise `InputError` or `DeviceError`, and the device stays usable
    after either. A damaged secret key or a blank public key is refused, unless it is `unchecked`.

    A device may have an engine for each scheme, with its own key, lock and random generator.
    `info` describes the first, in the order of the schemes' numbers.

    An operation may take any time, but the device may be silent for only `timeout` seconds.

    If the device has Ethernet, the calls take that, and `transport` says so. If the network does
    not answer, there is a `RuntimeWarning`, and they take the serial line.
    """

    def keygen(
        self, params: Params, seed: bytes | None = None, *, with_seed: bool = False
    ) -> KeyPair:
        """A new key pair. Whoever knows `seed`, the bytes that it draws, knows the key.

        A secret key that has an index is the contents of a key file, which `sign` needs.
        A KEM's pair comes `with_seed` if asked. The seed is then drawn first, unless it is given.
        """
        params = arguments.parameter_set(params)
        seed = arguments.optional(seed, FileKind.SEED, params)
        conventions_of(params).check_makes_keys(params)
        if with_seed:
            with self._kem(params := only_kem(params)) as client:
                seed = seed or client.draw_seed(params)
                return replace(client.key_pair(params, seed), seed=seed)
        with self._session(params) as client:
            return client.key_pair(params, seed)

    def key_pairs(
        self, params: Params, count: int | None = None, *, with_seed: bool = False
    ) -> Generator[KeyPair]:
        """So many new key pairs, or no end of them. Other calls may come in between.

        Over Ethernet, the next is made while the last one travels, if three fit the device,
        and unless they come `with_seed`.
        """
        params, count = arguments.parameter_set(params), arguments.count(count)
        conventions_of(params).check_makes_keys(params)
        numbers = itertools.islice(itertools.count(1), count)
        if with_seed:
            return (self.keygen(params, with_seed=True) for _ in numbers)
        return self._key_pairs(params, numbers, count)

    def _key_pairs(
        self, params: AnySet, numbers: Iterable[int], count: int | None
    ) -> Generator[KeyPair]:
        try:
            for number in numbers:
                with self._session(params, in_row=True) as client:
                    keys = client.next_in_row(params, is_last=number == count)
                yield keys
        except GeneratorExit:
            if self._service and self._service.coming:
                self.key_state(params)  # Any other call drops the key that has been begun.
            raise

    def keygen_kept(self, params: Params, seed: bytes | None = None) -> PublicKey:
        """The same, but the secret key stays in the engine, until `zeroize` or a reset."""
        params = arguments.parameter_set(params)
        seed = arguments.optional(seed, FileKind.SEED, params)
        conventions_of(params).check_makes_keys(params)
        with self._session(params) as client:
            made = client.keygen(params, seed)
            public_key = client.read_public_key()
            skipped = client.prepare_to_keep(params, public_key, seeded=seed is not None)
            client.ok(client.run(Command.KEEP))  # A key whose public half is lost is dropped.
            return PublicKey(public_key, made.cycles, made.attempts, skipped)

    def restore(self, secret_key: bytes, params: Params) -> PublicKey:
        """Checks a KEM's key, and has the engine keep it as after `keygen_kept`.

        It replaces no key, not even one that has a copy.
        """
        secret_key, params = arguments.data(secret_key, "secret key"), arguments.kem_set(params)
        matching.check(FileKind.SECRET_KEY, secret_key, params)
        self._check_once(secret_key, params)
        with self._kem(params) as client:
            return client.restore(params, secret_key)

    def kept_key(self, params: Params) -> KeptKey | None:
        """The key that the engine for this set of a KEM keeps, if it keeps one."""
        params = arguments.kem_set(params)
        self._service = None  # A session goes on using any public key that it has sent.
        with self._kem(params) as client:
            if not client.key_state().kept:
                return None
            own = client.kept_form(params)
            return KeptKey(own.name, client.kept_fingerprint(own))

    def encap(
        self,
        public_key: bytes,
        params: Params | None = None,
        random: bytes | None = None,
        *,
        unchecked: bool = False,
    ) -> Encapsulation:
        """A shared secret and its ciphertext. `random` is the bytes to draw.

        Without `params`, the set is the one given to `simulate`, or else the plain set that the
        key's size tells. Not every scheme's sets can be told so.
        """
        public_key = arguments.data(public_key, "public key")
        params = self._set_of_public_key(public_key, params)
        random = arguments.optional(random, FileKind.RANDOM, params)
        if not unchecked:
            soundness.check_public_key(public_key, params)
        with self._kem(params) as client:
            return client.encapsulate(params, random, public_key)

    def decap(
        self,
        secret_key: bytes,
        ciphertext: bytes,
        params: Params | None = None,
        *,
        unchecked: bool = False,
    ) -> Decapsulation:
        """The shared secret. As the standard requires, a forged ciphertext just gives another.

        Where the standard lets a seed stand for its secret key, the engine makes the key again.
        """
        secret_key = arguments.data(secret_key, "secret key")
        ciphertext = arguments.data(ciphertext, "ciphertext")
        sets = _named(params) or matching.with_told_forms(self._simulated) or self._own_sets()
        sets = matching.match(FileKind.SECRET_KEY, len(secret_key), sets)
        params = only_kem(matching.match(FileKind.CIPHERTEXT, len(ciphertext), sets)[0])
        seconds = 0.0 if unchecked else self._check_once(secret_key, params)
        with self._kem(params) as client:
            load = client.keygen if matching.is_seed(secret_key, params) else client.load_key
            loaded = load(params, secret_key)
            shared_secret, made = client.decapsulate(params, ciphertext)
            return Decapsulation(shared_secret, made.cycles, loaded.cycles, seconds)

    def decap_kept(self, ciphertext: bytes, params: Params | None = None) -> Decapsulation:
        """`decap` with the key that the device keeps, from `keygen_kept` or from its console.

        A ciphertext of a shorter form than the key's may have been cut off, so it needs `params`.
        """
        ciphertext, named = arguments.data(ciphertext, "ciphertext"), _named(params)
        sets = named or self._simulated or matching.unnamed(matching.served_by(self.info.codes))
        params = only_kem(matching.match(FileKind.CIPHERTEXT, len(ciphertext), sets)[0])
        with self._kem(params) as client:
            shared_secret, made = client.decapsulate(params, ciphertext)
            own = client.kept_form(params)  # A result tells it, so asking first would take longer.
        if not named and len(ciphertext) < own.ciphertext_bytes:
            raise InputError(
                f"the ciphertext has {len(ciphertext)} bytes, but the device's key was made for "
                f"{own.name}, which has {own.ciphertext_bytes}. If it is not cut short, "
                f"name the set {params.name}"
            )
        return Decapsulation(shared_secret, made.cycles, 0)

    def encrypt(
        self,
        public_key: bytes,
        error: bytes,
        params: Params | None = None,
        *,
        unchecked: bool = False,
    ) -> Encryption:
        """Bare Niederreiter: the syndrome of `error`, whose n bits have t ones."""
        public_key = arguments.data(public_key, "public key")
        error = arguments.data(error, "error vector")
        params = only_bare(self._set_of_public_key(public_key, params))
        matching.check(FileKind.ERROR, error, params)
        if not unchecked:
            soundness.check_public_key(public_key, params)
        with self._session(params) as client:
            client.write_public_key(public_key)
            made = client.run(client.operations["ENCRYPT"], params, error)
            client.ok(made, padded="public key")
            return Encryption(client.output_of("ENCRYPT", params), made.cycles)

    def decrypt(
        self,
        secret_key: bytes | None,
        ciphertext: bytes,
        params: Params | None = None,
        *,
        unchecked: bool = False,
    ) -> Decryption:
        """The error vector, or an `InputError` if there is none. None stands for a kept key."""
        own = [each for each in self._simulated if each.code_name == self.info.code]
        params = only_bare((_named(params) or own or _named(self.info.code))[0])
        ciphertext, load_cycles, seconds = arguments.data(ciphertext, "ciphertext"), 0, 0.0
        matching.check(FileKind.CIPHERTEXT, ciphertext, params.plain)
        if secret_key is not None:
            secret_key = arguments.data(secret_key, "secret key")
            matching.check(FileKind.SECRET_KEY, secret_key, params)
            seconds = 0.0 if unchecked else self._check_once(secret_key, params)
        with self._session(params) as client:
            if secret_key is not None:
                load_cycles = client.load_key(params, secret_key).cycles
            made = client.run(client.operations["DECRYPT"], params, ciphertext)
            client.ok(made, padded="ciphertext")
            error = client.output_of("DECRYPT", params)
            return Decryption(error, made.cycles, load_cycles, seconds)

    def sign(
        self,
        key_file: str | os.PathLike[str] | bytes | HeldKey,
        message: _Message,
        params: Params | None = None,
        *,
        skip_to: int | None = None,
    ) -> Signature:
        """Signs with the next index in a file that holds the `secret_key` of `keygen`.

        The file and its record in the user's state folder are locked, advanced and synced first,
        so a failure may cost an index. A file that is behind its record skips forward.
        A key that has no index is only read, so its bytes may be given instead.
        """
        stream, named = arguments.message(message), _signer(params)
        with self._held(key_file, named) as key:
            index = key.choose_index(named, arguments.index(skip_to, key.params))
            with self._signer(key.params) as client:
                return client.sign_with(key, index, stream)

    def sign_kept(
        self, message: _Message, params: Params | None = None, *, skip_to: int | None = None
    ) -> Signature:
        """`sign` with the key that the device keeps, which has a record if it is from a seed."""
        stream = arguments.message(message)
        params = _signer(params) or signers.only_one_of(self.info.codes)
        skip_to = arguments.index(skip_to, params)
        with self._signer(params) as client:
            return client.sign_kept(params, skip_to, stream)

    def verify(
        self, public_key: bytes, message: _Message, signature: bytes, params: Params | None = None
    ) -> Verification:
        """The result is true only for a valid signature. One of a wrong size is an `InputError`."""
        public_key, stream = arguments.data(public_key, "public key"), arguments.message(message)
        signature, named = arguments.data(signature, "signature"), _signer(params)
        sets = signers.candidates(public_key, named)
        params = signers.with_signature(sets, len(signature))
        with self._signer(params) as client:
            return client.verify(params, public_key, signature, stream)

    @cached_property
    def _sound_keys(self) -> set[tuple[str, bytes]]:
        return set()

    def _check_once(self, secret_key: bytes, params: KemSet) -> float:
        """Checks a key unless it has passed before, and returns the seconds that this took."""
        if (entry := (params.code_name, sha256(secret_key).digest())) in self._sound_keys:
            return 0.0
        seconds = soundness.check_secret_key(secret_key, params)
        self._sound_keys.add(entry)
        return seconds

    def _held(self, key: object, named: SignerSet | None) -> AbstractContextManager[HeldKey]:
        if isinstance(key, HeldKey):
            return nullcontext(key)
        plain = signers.without_index([named] if named else signers.served_by(self.info.codes))
        if plain and isinstance(key, bytes):
            return nullcontext(signers.plain_key(key, named, plain))
        return readers.signing_key(arguments.key_file(key), named)

    def _kem(self, params: KemSet) -> AbstractContextManager[KemClient]:
        return cast("AbstractContextManager[KemClient]", self._session(params))

    def _signer(self, params: SignerSet) -> AbstractContextManager[SignerClient]:
        return cast("AbstractContextManager[SignerClient]", self._session(params))

    def _own_sets(self) -> list[AnySet]:
        """The set to assume if the device's code is not in a standard, since no size tells it."""
        return conventions_for(scheme_named(self.info.code)).own_sets(self.info.code)

    def _set_of_public_key(self, key: bytes, params: Params | None) -> KemSet:
        sets = _named(params) or self._simulated or self._own_sets()
        return only_kem(matching.match(FileKind.PUBLIC_KEY, len(key), sets)[0])


def _named(params: Params | None) -> list[AnySet]:
    return [] if params is None else [arguments.kem_set(params)]


def _signer(params: Params | None) -> SignerSet | None:
    return None if params is None else only_signer(arguments.parameter_set(params))
