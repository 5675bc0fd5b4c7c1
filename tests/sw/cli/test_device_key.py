"""fingerprint, restore and info, beside what the console says."""

import json
from hashlib import shake_256

import pytest
from pqcrypto.kem import mceliece_348864f

from litepqc.sw.host import Device, InputError, connection
from litepqc.sw.host.cli.parser import parse
from litepqc.sw.host.schemes import find_set
from tests.sw.kems import KEMS, flipped
from tests.sw.lines import PATIENCE, Terminal, as_export, exported, toy_set, toy_simulator
from tests.sw.sealed import pair, write_keys


def digits(public_key):
    return shake_256(public_key).hexdigest(32)


def console(port, *lines):
    with Terminal(port) as terminal:
        terminal.attach()
        return [terminal.command(line) for line in lines]


@pytest.fixture
def port(serve):
    """That of ML-KEM-768, which is left without a key."""
    yield (found := serve("ML-KEM-768"))
    with Device(found, timeout=PATIENCE) as device:
        device.zeroize()


@pytest.fixture
def engine(command_line):
    return lambda port: json.loads(command_line(f"info --json --device {port}"))["engines"][0]


def test_three_fingerprints_agree_and_a_consoles_key_is_not_replaced(command_line, port, engine):
    assert "key: none" in command_line(f"info --device {port}")
    _, log, line = console(port, "keygen", "export pk", "fingerprint")
    assert command_line("fingerprint --pk log", log=log) == line
    assert f"key: kept, for ML-KEM-768, has no copy\n  {line}" in command_line(
        f"info --device {port}"
    )
    console(port, "export sk")
    write_keys("lattice")
    assert "zeroize it first" in command_line(f"restore --sk lattice.sk --device {port}", 1)
    assert engine(port)["fingerprint"] == digits(exported(log))


def test_a_seed_is_restored_with_the_consoles_public_key(command_line, port):
    write_keys("seed")
    line = command_line("fingerprint --pk seed.pk")
    assert command_line(f"restore --sk seed.sk --device {port}").endswith(line)
    assert console(port, "fingerprint") == [line]


def test_an_expanded_key_is_restored_with_its_public_key(command_line, port, engine):
    write_keys("lattice")
    command_line(f"restore --sk lattice.sk --device {port}")
    found = engine(port)
    assert (found["fingerprint"], found["has_copy"]) == (digits(pair("lattice")[0]), True)
    assert console(port, "fingerprint") == [f"fingerprint: {engine(port)['fingerprint']}\n"]


def test_a_key_without_its_public_key_does_not_get_anothers_fingerprint(port, engine):
    with Terminal(port) as terminal:
        terminal.attach().command(f"keygen {bytes(64).hex()}")
        key = as_export(pair("lattice")[1], "ML-KEM-768 SECRET")
        assert "imported" in terminal.type(f"import sk unchecked\r{key}")
    assert (engine(port)["kept"], engine(port)["fingerprint"]) == (True, None)


def test_a_damaged_key_is_refused_before_the_device_is_opened(command_line):
    error = command_line("restore --sk sk --device none", 1, sk=flipped(pair("lattice")[1], 0))
    assert "--sk sk: the secret key is damaged" in error


@pytest.mark.slow
def test_a_raw_key_of_mceliece_comes_back_in_its_form(command_line, serve, engine):
    pairs = iter(mceliece_348864f.keygen, None)
    public_key, secret_key = next(keys for keys in pairs if any(keys[1][36:40]))  # Moved pivots.
    port = serve("mceliece348864f")
    command_line(f"restore --sk sk --device {port}", sk=secret_key)
    found = engine(port)
    assert (found["params"], found["fingerprint"]) == ("mceliece348864f", digits(public_key))
    command_line(f"zeroize --device {port}")


@pytest.mark.parametrize("locked", [False, True])
def test_mceliece_makes_its_key_again_and_checks_it(locked):
    kem, params = KEMS["mceliece"], toy_set("pcf")
    pairs = (kem.keygen(params, kem.seed(number)) for number in range(100))
    span = params.code.secret_key_fields["pivots"]
    keys = next(each for each in pairs if kem.keygen(toy_set(), each.secret_key[:32]) != each)
    assert int.from_bytes(keys.secret_key[span.start : span.stop], "little") >> params.code.mu
    with toy_simulator() as simulator:
        with Device(simulator.port, timeout=PATIENCE) as device:
            if locked:
                device.lock()
            with pytest.raises(InputError, match="another form"):
                device.restore(keys.secret_key, toy_set())
            assert (device.key_state().kept, device.key_state().locked) == (False, locked)
            assert device.restore(keys.secret_key, params).public_key == keys.public_key
            assert (device.key_state().kept, device.key_state().locked) == (True, locked)
        about, shown = console(simulator.port, "info", "export pk")
    assert f"params: {params.name}\n" in about
    assert exported(shown) == keys.public_key


def test_frodokem_keeps_its_form_and_its_fingerprint_after_anothers_key_has_passed():
    kem = KEMS["frodo"]
    with kem.simulator() as simulator, Device(simulator.port, timeout=PATIENCE) as device:
        assert device.kept_key(kem.params) is None
        device.restore(kem.own.secret_key, kem.other_form)
        device.encap(kem.peer.public_key, kem.params)
        kept = device.kept_key(kem.params)
    assert (kept.params, kept.fingerprint.hex()) == (
        kem.other_form.name,
        digits(kem.own.public_key),
    )


def test_a_set_that_the_device_lacks_is_answered_with_a_command(command_line, port):
    error = command_line(f"info --device {port} --params mceliece460896f", 1)
    assert (
        "`litepqc sim --params mceliece460896f` gives that set; add `--params ML-KEM-768`" in error
    )
    advice = connection._how_to_get(find_set("ML-KEM-512"), "ulx3s-85f", ["ML-KEM-768"])
    _, line, _ = advice.split("`")
    options = parse(line.split()[1:])
    assert (options.command, options.board, options.params) == ("build", "ulx3s-85f", "ML-KEM-512")
