"""The commands that make up a KEM's operations."""

from typing import Any

from litepqc.cores.scheme import FORM_OFFSET, Kem, KemSet
from litepqc.soc.link import Command
from litepqc.sw.host.errors import DeviceError, InputError
from litepqc.sw.host.results import Encapsulation, PublicKey
from litepqc.sw.host.schemes import kem_of, matching
from litepqc.sw.host.schemes.client import HARVEST_BYTES, Client, Outcome
from litepqc.sw.host.session import KEY_IN_THE_WAY

_DRAWS_AT_ONCE = 32  # All are rejected about once in 50,000 times at worst.


class KemClient(Client[Kem[Any, Any, Any]]):
    def encapsulate(
        self, params: KemSet, random: bytes | None, public_key: bytes | None = None
    ) -> Encapsulation:
        """Without a `public_key`, it uses the one that is on the device."""
        written = self.order_public_key(public_key) if public_key else lambda: None
        if random is None:
            kem_of(params).check_drawable(params)
            stirred, ran = self.order_stir(), self.order(self.operations["ENCAP"], params)
            read = self.order_output("ENCAP", params)
            written()
            stirred()
            made = self.ok(ran(), padded="public key")
        else:
            written()
            made = self.ok(self._encap_in_batches(params, random), padded="public key")
            read = self.order_output("ENCAP", params)
        output, size = read(), params.ciphertext_bytes
        self.wipe()
        return Encapsulation(output[:size], output[size:], made.cycles, made.attempts)

    def decapsulate(self, params: KemSet, ciphertext: bytes) -> tuple[bytes, Outcome]:
        """Returns the shared secret. It uses the secret key that is loaded.

        A masked engine draws its masks, so it needs our bytes if its own noise has failed.
        """
        made = self.run(self.operations["DECAP"], params, ciphertext)
        if made.status.name in ("NOT_SEEDED", "NOISE_FAILED"):
            self.stir()
            made = self.run(self.operations["DECAP"], params, ciphertext)
        self.ok(made, padded="ciphertext")
        return self.output_of("DECAP", params), made

    def draw_seed(self, params: KemSet) -> bytes:
        """From the engine's generator, which first takes noise and our bytes, as for any key."""
        self.run(self.operations["HARVEST"], data=bytes(HARVEST_BYTES))  # It may fail.
        self.stir()
        seed = b""
        while len(seed) < params.seed_bytes:
            self.ok(self.run(self.operations["RANDOM"]))
            seed += self.order_output("RANDOM", params)()
        return seed[: params.seed_bytes]

    def kept_form(self, params: KemSet) -> KemSet:
        """The form of `params` that the kept key was made for."""
        forms = {self.scheme.form_of(form): form for form in self.scheme.forms_of(params)}
        return forms.get(self._kept_flags >> FORM_OFFSET, params)

    def kept_fingerprint(self, params: KemSet) -> bytes | None:
        """That of the public key on the device, if the kept key proves to belong to it.

        Another may have taken its place, and a key that was imported unchecked never had one.
        """
        try:
            kem_of(params).check_drawable(params)
        except InputError:
            return None
        self.stir()
        if self.run(self.operations["ENCAP"], params).status.name != "OK":
            return None
        sent, size = self.output_of("ENCAP", params), params.ciphertext_bytes
        if self.run(self.operations["DECAP"], params, sent[:size]).status.name != "OK":
            return None
        if self.output_of("DECAP", params) != sent[size:]:
            return None
        self.ok(self.run(self.operations["FINGERPRINT"], params))
        return self.output_of("FINGERPRINT", params)

    def restore(self, params: KemSet, secret_key: bytes) -> PublicKey:
        """Keeps a sound key with its public key. It is made again if its seed is known."""
        state, conventions = self.key_state(), kem_of(params)
        if state.kept:  # The firmware would let a console's key give way, if that has a copy.
            raise DeviceError(KEY_IN_THE_WAY.format(code=self.info.code))
        is_seed = matching.is_seed(secret_key, params)
        if seed := secret_key if is_seed else conventions.seed_in(secret_key, params):
            made = self.keygen(params, seed)
            if not is_seed:
                self._check_remade(params, secret_key, seed, locked=state.locked)
            public_key = self.read_public_key()
        elif public_key := conventions.public_key_in(secret_key, params):
            made, self._public_key = self.load_key(params, secret_key), None
            self.write_public_key(public_key)
        else:
            raise InputError(f"the public key of {params.name} cannot be found from its secret key")
        self.ok(self.run(Command.KEEP, supplied=True))
        return PublicKey(public_key, made.cycles, made.attempts)

    def _check_remade(self, params: KemSet, key: bytes, seed: bytes, *, locked: bool) -> None:
        """Checks that the engine has just made `key`, and leaves it so."""
        if locked:  # It exports nothing, so `key` must answer to the public key that it has made.
            sent = self.encapsulate(params, None)
            self.load_key(params, key)
            is_same = self.decapsulate(params, sent.ciphertext)[0] == sent.shared_secret
            self.keygen(params, seed)
        else:
            self.ok(self.run(self.operations["EXPORT_KEY"], params))
            is_same = self.order_output("EXPORT_KEY", params)() == key
        if not is_same:
            raise InputError(
                f"the secret key is not the one that its seed gives for {params.name}: it is "
                "damaged, or was made for another form of that set"
            )

    def _encap_in_batches(self, params: KemSet, random: bytes) -> Outcome:
        """A rejected draw leaves no trace, so the draws can go in batches until one is accepted."""
        size = self.scheme.random_bytes(params)
        draws, batch, cycles = len(random) // size, min(_DRAWS_AT_ONCE, self.input_bytes // size), 0
        for first in range(0, draws, batch):
            part = random[first * size : min(first + batch, draws) * size]
            made = self.run(self.operations["ENCAP"], params, part, supplied=True)
            cycles += made.cycles
            if made.status.name != "RANDOM_EXHAUSTED":
                return Outcome(made.status, first + made.attempts, cycles)
        raise InputError(
            f"the random input ran out: its {len(random)} bytes give {draws} of the draws of "
            f"{size} bytes, and none is usable; supply more"
        )
