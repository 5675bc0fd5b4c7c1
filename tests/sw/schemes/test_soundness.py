"""The host's checks of keys, which need no device."""

from hashlib import shake_128
from pathlib import Path
from random import Random

import pytest

from litepqc.cores.frodo import params as frodo_params
from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.sage_ref.frodo import kem as frodo
from litepqc.sage_ref.mceliece import kem as mceliece
from litepqc.sw.host import InputError
from litepqc.sw.host.cli import main
from litepqc.sw.host.schemes import find_set
from litepqc.sw.host.schemes.soundness import check_public_key, check_secret_key
from tests import vectors
from tests.sw.kems import KEMS, erased, flipped

FRODO = KEMS["frodo"]


@pytest.mark.parametrize(
    "name", ["m=4,t=2,n=9", "m=4,t=2,n=16f", "m=5,t=2,n=19f", "m=6,t=4,n=56f", "m=8,t=9,n=200f"]
)
def test_every_real_key_of_mceliece_passes(name):
    params = find_set(name)
    for seed in range(12):
        keys = mceliece.keygen(params, Random(seed).randbytes(32))
        check_public_key(keys.public_key, params)
        assert check_secret_key(keys.secret_key, params.plain) > 0


@pytest.mark.parametrize("name", [name for name in PARAMETER_SETS if "pc" not in name])
def test_the_reference_implementations_keys_pass_until_a_bit_flips(name):
    params, rng = PARAMETER_SETS[name], Random(name)
    key = bytes.fromhex(vectors.load(name)["records"][0]["sk"])
    check_secret_key(key, params)
    for span in params.code.secret_key_fields.values():
        with pytest.raises(InputError, match="damaged"):
            check_secret_key(flipped(key, rng.choice(span), 1 << rng.randrange(8)), params)


@pytest.mark.parametrize("name", KEMS)
def test_a_flip_in_any_byte_is_found(name):
    kem = KEMS[name]
    for span in kem.fields.values():
        for offset in span:
            with pytest.raises(InputError, match="damaged"):
                check_secret_key(flipped(kem.own.secret_key, offset, 1 << offset % 8), kem.params)


@pytest.mark.parametrize("filling", [0, 0xFF])
@pytest.mark.parametrize("name", KEMS)
def test_a_blank_secret_key_is_found(name, filling):
    params = KEMS[name].params
    with pytest.raises(InputError, match="damaged"):
        check_secret_key(bytes([filling]) * params.secret_key_bytes, params)


@pytest.mark.parametrize("name", ["FrodoKEM-32-AES", "eFrodoKEM-32-SHAKE", "FrodoKEM-976-AES"])
def test_a_key_of_frodokem_passes_only_with_its_own_generator(name):
    params = find_set(name)
    other = name.replace("AES", "SHAKE") if "AES" in name else name.replace("SHAKE", "AES")
    key = frodo.keygen(params, Random(0).randbytes(params.seed_bytes)).secret_key
    check_secret_key(key, params)
    with pytest.raises(InputError, match=f"a sound key of {params.code_name}"):
        check_secret_key(key, find_set(other))


def test_every_row_of_frodokems_public_key_is_checked_even_under_a_new_hash():
    lattice, key = FRODO.params.lattice, FRODO.own.secret_key
    span = lattice.secret_key_fields["public_key"]
    for offset in span[frodo_params.SEED_A_BYTES :: lattice.bits]:
        changed = flipped(key, offset, 0x80)[: -lattice.hash_bytes]
        changed += shake_128(changed[span.start : span.stop]).digest(lattice.hash_bytes)
        with pytest.raises(InputError, match="does not belong"):
            check_secret_key(changed, FRODO.params)


@pytest.mark.parametrize("name", KEMS)
def test_the_key_of_a_seed_of_zeros_is_sound(name):
    params = KEMS[name].params
    keys = KEMS[name].keygen(params, bytes(params.seed_bytes))
    check_public_key(keys.public_key, params)
    assert check_secret_key(keys.secret_key, params) > 0


@pytest.mark.parametrize("filling", [0, 0xFF, 0x20])
@pytest.mark.parametrize("name", KEMS)
def test_a_blank_run_is_found_wherever_it_lies(name, filling):
    kem = KEMS[name]
    for start in range(kem.params.public_key_bytes - 15):
        with pytest.raises(InputError, match="blank from byte"):
            check_public_key(erased(kem.own.public_key, filling, start, 16), kem.params)


@pytest.mark.parametrize(
    "command",
    [
        "decap --sk sk --ct ct --ss out",
        "decrypt --sk sk --ct ct --error out",
        "convert --sk sk --output out --format hex",
        "encap --pk pk --ct out --ss ss",
        "encrypt --pk pk --error error --ct out",
        "convert --pk pk --output out --format hex",
    ],
)
def test_a_command_refuses_before_it_reaches_for_a_device(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    inputs = {"pk": bytes(261120), "sk": bytes(6492), "ct": bytes(96)}
    for name, data in (inputs | {"error": (2**64 - 1).to_bytes(436, "little")}).items():
        Path(name).write_bytes(data)
    converts = command.startswith("convert")
    words = command.split() + ([] if converts else ["--device", "no-such-port"])
    assert main(words) == 1
    assert " key is damaged" in capsys.readouterr().err
    assert not Path("out").exists()

    assert main([*words, "--unchecked"]) == (0 if converts else 1)
    assert converts or "no-such-port" in capsys.readouterr().err
