"""XMSS through `Device`, on the simulated SoC."""

import io
from random import Random
from unittest.mock import Mock

import pytest

from litepqc.sage_ref.xmss import signatures
from litepqc.soc.link import Buffer
from litepqc.sw.host import DeviceError, InputError, KeyState
from litepqc.sw.host.schemes.xmss.client import Operation
from litepqc.sw.host.schemes.xmss.signing_key import SigningKey
from tests.sw.xmss.conftest import PUBLIC_KEY, SEED, TOY, fresh_key, next_index
from tests.vectors import flipped


def test_a_seed_gives_the_models_key_and_no_seed_a_new_one(device):
    keys = device.keygen(TOY.name.lower(), SEED)
    assert (keys.public_key, keys.secret_key) == (PUBLIC_KEY, fresh_key())
    assert device.keygen(TOY).public_key != PUBLIC_KEY
    device.selftest()


def test_a_key_file_signs_with_every_kind_of_index_and_is_then_used_up(device, key):
    cycles = {}
    for index, skip_to in [(0, None), (3, 3), (4, None), (5, None), (15, 15)]:
        signed = device.sign(key, b"text", skip_to=skip_to)
        assert signed.signature == signatures.sign(TOY, SEED, index, b"text")
        assert (signed.index, signed.left, next_index(key)) == (index, 15 - index, index + 1)
        cycles[index] = signed.cycles
    assert cycles[0] == cycles[3] == cycles[5] < cycles[4], "the new tree is kept in the file"
    assert SEED[:32] not in key.read_bytes()
    assert SEED[32:64] not in key.read_bytes()
    with pytest.raises(InputError, match="used up"):
        device.sign(key, b"text")


class Trickle(io.RawIOBase):
    """As a pipe does, it gives less than it is asked for."""

    def __init__(self, data):
        self._rest = io.BytesIO(data)

    def read(self, size):
        assert 0 < size <= 2**15
        return self._rest.read(min(size, 5000))


@pytest.mark.parametrize("length", [0, 2**15, 2**15 + 1])
def test_a_message_streams_through_in_parts(device, key, length):
    message = Random(0).randbytes(length)
    signature = device.sign(key, Trickle(message)).signature
    assert signature == signatures.sign(TOY, SEED, 0, message)
    assert device.verify(PUBLIC_KEY, Trickle(message), signature)


def test_a_flipped_bit_in_any_part_of_a_signature_is_refused(device):
    signature, layer = signatures.sign(TOY, SEED, 6, b"text"), 32 * TOY.layer_nodes
    places = [0, 1, *(33 + start + at for start in (0, layer) for at in (0, 32 * 66, layer - 1))]
    for flip in [(0, 0x80), *((place, 1) for place in places)]:
        assert not device.verify(PUBLIC_KEY, b"text", flipped(signature, [flip])), flip
    assert device.verify(PUBLIC_KEY, b"text", signature).valid


def test_a_kept_key_counts_for_itself_and_outlasts_other_work(device, key):
    assert device.keygen_kept(TOY, SEED).public_key == PUBLIC_KEY
    assert device.sign_kept(b"a").signature == signatures.sign(TOY, SEED, 0, b"a")
    with pytest.raises(DeviceError, match="would overwrite"):
        device.sign(key, b"text")
    assert next_index(key) == 0
    other = bytes(96)
    assert device.verify(
        signatures.public_key(TOY, other), b"", signatures.sign(TOY, other, 0, b"")
    )
    with pytest.raises(InputError, match="only skip forward"):
        device.sign_kept(b"b", skip_to=0)
    with pytest.raises(DeviceError, match="locked"), device._session(TOY) as client:
        client.ok(client.run(Operation.EXPORT_KEY))
    with pytest.raises(DeviceError, match="refused"):
        device._link.open(2), device._link.scatter(Buffer.PUBLIC_KEY, {128: bytes(32)})
    assert device.sign_kept(b"b").signature == signatures.sign(TOY, SEED, 1, b"b")
    assert device.sign_kept(b"c", skip_to=15).left == 0
    with pytest.raises(DeviceError, match="used up"):
        device.sign_kept(b"d")


def test_a_locked_device_signs_for_a_file_but_gives_no_new_tree_back(device, key):
    device.lock()
    for index in (4, 5):
        signed = device.sign(key, b"", skip_to=index)
        assert signed.signature == signatures.sign(TOY, SEED, index, b"")
    assert device.key_state() == KeyState(kept=False, locked=True)


def test_a_wrong_tree_costs_an_index_and_gives_no_signature(device, key):
    good = SigningKey.decode(key.read_bytes())
    trees = flipped(good.trees[0], [(32, 1)]), good.trees[1]
    key.write_bytes(SigningKey(TOY, good.public_key, good.secret, trees).encode())
    with pytest.raises(DeviceError, match="own check"):
        device.sign(key, b"")
    assert next_index(key) == 1


def test_misuse_is_named_and_costs_no_index(device, key):
    signature, closed = bytes(TOY.signature_bytes), io.BytesIO()
    closed.close()
    for call, cause in [
        (lambda: device.sign(key.read_bytes(), b""), "must be the path of its file"),
        (lambda: device.sign(key, "text"), "bytes or a binary file"),
        (lambda: device.sign(key, closed), "cannot be read"),
        (lambda: device.sign(key, Mock(io.RawIOBase, read=lambda _: None)), "must block"),
        (lambda: device.sign(key, b"", skip_to=16), "from 0 to 15"),
        (lambda: device.sign(key, b"", skip_to=True), "from 0 to 15"),
        (lambda: device.sign(key, b"", "XMSS-SHA2_10_256"), "not for XMSS-SHA2_10_256"),
        (lambda: device.sign(key, b"", "mceliece348864"), "makes no signatures"),
        (lambda: device.verify(PUBLIC_KEY, b"", signature[1:]), "the signature has"),
        (lambda: device.verify(PUBLIC_KEY[1:], b"", signature), "the public key has 67"),
        (lambda: device.verify(bytes(68), b"", signature), "identifier, 0, is not"),
        (lambda: device.encap(PUBLIC_KEY, TOY), "is not a KEM"),
        (lambda: device.decap_kept(bytes(96)), "has no ciphertext"),
        (lambda: device.keygen(TOY, bytes(32)), "expected 96"),
        (lambda: device.keygen("XMSS-SHA2_20_256"), "take 64 MiB"),
    ]:
        with pytest.raises(InputError, match=cause):
            call()
    with pytest.raises(DeviceError, match="keeps no secret key"):
        device.sign_kept(b"")
    assert key.read_bytes() == fresh_key()
