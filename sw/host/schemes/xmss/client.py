"""Signs with XMSS so that no index is used twice: by a key file, a kept key or a copy."""

from contextlib import suppress
from dataclasses import replace
from typing import BinaryIO, cast

from litepqc.cores.xmss import interface
from litepqc.cores.xmss.interface import INDEX_BYTES, Operation, Status
from litepqc.cores.xmss.params import ParameterSet
from litepqc.soc.link import Buffer, Command
from litepqc.sw.host.errors import DeviceError, InputError
from litepqc.sw.host.results import KeyPair, Signature
from litepqc.sw.host.schemes import conventions_for
from litepqc.sw.host.schemes.client import Outcome
from litepqc.sw.host.schemes.signer_client import SignerClient
from litepqc.sw.host.schemes.xmss import record
from litepqc.sw.host.schemes.xmss.key_file import KeyFile
from litepqc.sw.host.schemes.xmss.label import Label, Name, Origin
from litepqc.sw.host.schemes.xmss.signing_key import SigningKey
from litepqc.sw.host.session import LABEL_BYTES

_USED_UP = "the device's key is used up: all of its indices are spent"
_STATE_IT = (
    "give --skip-to an index above all that it has used, or --skip-to 0 if it has never signed"
)


class XmssClient(SignerClient):
    def ok(self, outcome: Outcome, padded: str = "input") -> Outcome:
        if outcome.status is Status.USED_UP:
            raise DeviceError(_USED_UP)
        if outcome.status is Status.BAD_INDEX:
            raise InputError("the device's key has passed that index, and can only skip forward")
        if outcome.status is Status.BAD_SIGNATURE:
            raise DeviceError(
                "the signature failed the engine's own check, so its index is spent and it is "
                "withheld; the key's trees are damaged, or the device is faulty"
            )
        return super().ok(outcome)

    def key_pair(self, params: ParameterSet, seed: bytes | None) -> KeyPair:
        made = self.keygen(params, seed)
        self.ok(self.run(Operation.EXPORT_KEY))
        key = self._take_key(params)
        return KeyPair(key.public_key, key.encode(), made.cycles, made.attempts)

    def sign_with(self, key: KeyFile, index: int, message: BinaryIO, random: object) -> Signature:
        """Whatever can fail without costing the index comes first."""
        params, skipped = key.stored.params, index - key.stored.next_index
        loaded = self.load_key(params, key.stored.at(index).secret)
        self._public_key = None  # The engine now looks for it beside these nodes.
        self._link.scatter(Buffer.PUBLIC_KEY, key.stored.paths(index))
        signature, trees = self._sign(params, message, lambda: key.spend(index))
        if trees and self.run(Operation.EXPORT_KEY).status is Status.OK:  # Unless it is locked.
            renewed = key.stored.with_trees_of(self._take_key(params), trees)
            with suppress(InputError):  # The next signature then builds them again.
                key.save(renewed)
        else:
            self.wipe()
        return replace(signature, load_cycles=loaded.cycles, skipped=skipped)

    def prepare_to_keep(self, params: ParameterSet, public_key: bytes, *, seeded: bool) -> int:
        """Labels the key, and brings one from a seed up to its record."""
        name, index = Name.of(public_key), 0
        if not self._label(Label(Origin.SEEDED if seeded else Origin.RANDOM, name)):
            raise DeviceError(
                "this bitstream cannot tell which key it keeps, so a key could repeat its indices "
                "there; build it again, or keep the key in a file with --sk"
            )
        if seeded:
            with record.locked(params, name) as spent:
                spent.save(index := spent.choose_index(0, None, _refusal))
            self._skip_to(index)
        return index

    def zeroize(self, *, forget_imported: bool) -> None:
        """It first records what the console has signed, but wipes even if the record fails."""
        with suppress(InputError):
            if self.key_state().kept and (label := self._label()) and label.origin is Origin.STATED:
                params = conventions_for(self.scheme).find_set(self.info.code)
                with record.locked(params, label.name) as spent:
                    spent.choose_index(self._next_index(), None, _refusal)
        super().zeroize(forget_imported=forget_imported)

    def sign_kept(
        self, params: ParameterSet, skip_to: int | None, message: BinaryIO, random: object
    ) -> Signature:
        own, label = self._next_index(), self._label()
        if own >> params.height:
            raise DeviceError(_USED_UP)
        if label and label.origin is not Origin.RANDOM:
            signature = self._sign_seeded(params, label, own, skip_to, message)
        elif not label and own == 0 and skip_to is None:
            raise InputError(f"the device cannot tell whether its key is from a seed; {_STATE_IT}")
        else:
            signature, _ = self._sign(params, message, lambda: self._skip_to(skip_to))
        return replace(signature, skipped=cast(int, signature.index) - own)

    def _sign_seeded(
        self, params: ParameterSet, label: Label, own: int, skip_to: int | None, message: BinaryIO
    ) -> Signature:
        """The record takes the count over, so the console must then be told the index anew."""
        with record.locked(params, label.name) as spent:
            if label.origin is Origin.SEEDED and not spent.knows_key and skip_to is None:
                raise _refusal(f"is from a seed of which there is no record here; {_STATE_IT}")
            index = spent.choose_index(own, skip_to, _refusal)

            def spend() -> None:
                self._label(replace(label, origin=Origin.SEEDED))
                spent.save(index + 1)
                self._skip_to(index)

            return self._sign(params, message, spend)[0]

    def _label(self, new: Label | None = None) -> Label | None:
        """That of the device's key, once any `new` one is written.

        A key has none if a program of the user's own has made it, or the firmware of version 0.1.0.
        """
        made = self.run(Command.LABEL, data=new.encode() if new else b"")
        if made.status is Status.BAD_OPERATION:
            return None
        self.ok(made)
        return Label.decode(self.read(Buffer.OUTPUT, LABEL_BYTES))

    def _next_index(self) -> int:
        self.ok(self.run(Operation.NEXT_INDEX))
        return int.from_bytes(self.read(Buffer.OUTPUT, INDEX_BYTES))

    def _skip_to(self, index: int | None) -> None:
        if index is not None:
            self.ok(self.run(Operation.SKIP, data=index.to_bytes(INDEX_BYTES)))

    def _take_key(self, params: ParameterSet) -> SigningKey:
        """The one that has just been exported, with whatever trees have been built."""
        secret = self.take_output(interface.secret_key_bytes(params))
        size = interface.key_and_tree_bytes(params)
        memory = self.read(Buffer.PUBLIC_KEY, size, "Receiving the trees")
        return SigningKey.from_engine(params, secret, memory)


def _refusal(reason: str) -> InputError:
    return InputError(f"the device's key {reason}")


CLIENT = XmssClient
