"""`Device` on a toy code, against the Sage model."""

import errno
import math
import random
import termios
from dataclasses import replace
from fractions import Fraction
from itertools import count

import pytest

from litepqc.cores.mceliece.interface import Operation, Status
from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.sage_ref.mceliece import kem
from litepqc.soc.link import Buffer
from litepqc.soc.sim.simulator import Faults
from litepqc.sw.host import Device, DeviceError, Info, InputError, KeyState
from tests import toys
from tests.sw.lines import PATIENCE, Noise, Terminal, proxy, pty, toy_board, toy_set, toy_simulator

TOY = toy_set()
WIDE = toys.PROFILES["wide"]
SEED = bytes(range(32))
RANDOM = random.Random(0).randbytes(40 * TOY.code.draw_bytes)
REJECTED = bytes(TOY.code.draw_bytes)


@pytest.fixture(scope="module")
def steps():
    return []


@pytest.fixture(scope="module")
def device(steps):
    with Device.simulate(TOY, WIDE, progress=lambda *s: steps.append(s)) as device:
        yield device


@pytest.fixture(scope="module")
def keys():
    return kem.keygen(TOY, SEED)


def check_against_the_model(device, params):
    keys, model = device.keygen(params, SEED), kem.keygen(params, SEED)
    assert (keys.public_key, keys.secret_key, keys.attempts) == model
    sent = device.encap(keys.public_key, params, RANDOM)
    model = kem.encap(params, keys.public_key, RANDOM)
    assert (sent.ciphertext, sent.shared_secret, sent.attempts) == model
    received = device.decap(keys.secret_key, sent.ciphertext, params)
    assert received.shared_secret == sent.shared_secret
    assert min(keys.cycles, sent.cycles, received.cycles, received.load_cycles) > 0


def test_a_device_describes_itself(device):
    assert device.info == Info("m7", "wide", "simulator", 1)


@pytest.mark.parametrize("form", ["", "f", "pc", "pcf"])
def test_every_form_agrees_with_the_model(device, form):
    check_against_the_model(device, toy_set(form))


def test_a_noisy_line_changes_nothing():
    with toy_simulator() as simulator:
        with proxy(simulator.port, Noise(3e-3, 1), Noise(3e-3, 2), latency=0.016) as port:
            with Device(port, timeout=PATIENCE) as device:
                check_against_the_model(device, TOY)


def test_results_are_fresh_without_supplied_randomness(device):
    first, second = device.keygen(TOY), device.keygen(TOY)
    assert first.secret_key != second.secret_key
    sent = [device.encap(first.public_key) for _ in range(3)]
    assert len({one.ciphertext for one in sent}) > 1
    for one in sent:
        assert kem.decap(TOY, first.secret_key, one.ciphertext) == one.shared_secret


def test_secrets_stay_out_of_reprs(device):
    keys = device.keygen(TOY)
    sent = device.encap(keys.public_key)
    assert "secret" not in repr([keys, sent, device.decap(keys.secret_key, sent.ciphertext, TOY)])


def test_a_public_key_is_sent_only_if_the_device_lacks_it(device, steps, keys):
    other = device.keygen(TOY).public_key
    for key, sent in [(other, False), (keys.public_key, True), (keys.public_key, False)]:
        steps.clear()
        assert device.encap(key, TOY, RANDOM).ciphertext == kem.encap(TOY, key, RANDOM).ciphertext
        assert any(name == "Sending the public key" for name, _, _ in steps) == sent


def test_progress_reaches_its_total(device, steps):
    steps.clear()
    device.keygen(TOY)
    assert steps[0] == ("Generating the key pair", 0, None)
    name, done, total = steps[-1]
    assert (name, done) == ("Receiving the public key", total)


def test_random_input_may_be_of_any_length(device, keys):
    long = 70 * REJECTED + RANDOM + bytes(10**6 + 1)
    sent = device.encap(keys.public_key, TOY, long)
    model = kem.encap(TOY, keys.public_key, 70 * REJECTED + RANDOM)
    assert (sent.ciphertext, sent.shared_secret, sent.attempts) == model


def padded(data):
    return data[:-1] + bytes([data[-1] | 0x80])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d, k: d.keygen(TOY, SEED[1:]), "seed has 31 bytes; expected 32"),
        (lambda d, k: d.keygen(TOY, b""), "seed has 0 bytes"),
        (lambda d, k: d.keygen(TOY, SEED.hex()), "must be bytes, not str"),
        (lambda d, k: d.keygen("mceliece1"), "unknown parameter set"),
        (lambda d, k: d.encap(k.public_key[1:]), "public key has 314 bytes; expected 315"),
        (lambda d, k: d.encap(padded(k.public_key)), "public key has padding"),
        (lambda d, k: d.encap(k.public_key, TOY, b""), "random input has 0 bytes"),
        (lambda d, k: d.encap(k.public_key, TOY, 40 * REJECTED + RANDOM[:5]), "ran out"),
        (lambda d, k: d.decap(k.secret_key, bytes(6), TOY), "ciphertext has 6 bytes; expected 5"),
        (lambda d, k: d.decap(b"", bytes(96)), "secret key has 0 bytes; expected 160"),
        (lambda d, k: d.decap(k.secret_key, padded(bytes(5)), TOY), "ciphertext has padding"),
        (lambda d, k: Device.simulate(TOY, "huge"), "unknown profile 'huge'"),
    ],
)
def test_bad_input_is_named_and_does_no_harm(device, keys, call, message):
    with pytest.raises(InputError, match=message):
        call(device, keys)
    assert device.keygen(TOY, SEED).secret_key == keys.secret_key


WRONG = [5, 1.5, b"mceliece348864", ["x"], object()]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("port", [None, 5, b"/dev/null", "", "a\0b", "nonsense://"]),
        ("baudrate", [None, "9600", True, 0, -1, 0.5, 2**70, math.nan, math.inf]),
        ("timeout", [None, "8", 0, -1, 1e300, math.nan, math.inf]),
    ],
)
def test_a_wrong_setting_is_both_kinds_of_error(name, values):
    for value in values:
        with pty() as (_, port), pytest.raises(InputError) as error:
            Device(**{"port": port, name: value})
        assert isinstance(error.value, DeviceError)


def test_numbers_may_be_of_any_type():
    with pty() as (_, port), pytest.raises(DeviceError, match=r"no answer .* 3000000 baud"):
        Device(port, baudrate=3e6, timeout=Fraction(1, 10), progress=False)


@pytest.mark.parametrize(
    ("name", "values", "was_a_device_error"),
    [
        ("params", [None, "", *WRONG, TOY.code, replace(TOY, code="m7")], False),
        ("profile", ["", "a\0b", *WRONG], False),
        ("profile", [replace(WIDE, strip=value) for value in ("32", None, 0, 3)], True),
        ("profile", [replace(WIDE, name=value) for value in (None, 'a"b', "a\nb")], True),
        ("board", ["", "arty", *WRONG], True),
        ("operations", [(), "KEYGEN", (1,), ([],), Operation.KEYGEN, (Operation.LOCK,), 5], True),
        ("progress", [*WRONG, lambda step: None], False),
    ],
)
def test_a_wrong_argument_of_simulate_is_an_input_error(name, values, was_a_device_error):
    for value in values:
        with pytest.raises(InputError) as error:
            Device.simulate(**{"params": TOY, "profile": WIDE, name: value})
        assert isinstance(error.value, DeviceError) or not was_a_device_error


def test_a_wrong_argument_of_a_method_is_an_input_error(device, keys):
    ciphertext, error = bytes(5), (2**TOY.code.t - 1).to_bytes(TOY.code.error_bytes, "little")
    for method, right in [
        (device.keygen, [TOY, SEED]),
        (device.keygen_kept, [TOY, SEED]),
        (device.encap, [keys.public_key, TOY, RANDOM]),
        (device.decap, [keys.secret_key, ciphertext, TOY]),
        (device.decap_kept, [ciphertext, TOY]),
        (device.encrypt, [keys.public_key, error, TOY]),
        (device.decrypt, [keys.secret_key, ciphertext, TOY]),
    ]:
        for k in range(len(right)):
            for value in (5, 1.5, "text", b"?", ["x"], TOY.code):
                with pytest.raises(InputError):
                    method(*right[:k], value, *right[k + 1 :])


def test_a_device_for_another_code_is_an_error(device):
    with pytest.raises(DeviceError, match="built for m7, not for mceliece348864f"):
        device.keygen("mceliece348864f")
    other = PARAMETER_SETS["mceliece460896"]
    with pytest.raises(DeviceError, match="built for m7, not for mceliece460896"):
        device.encap(bytes(other.public_key_bytes), other, unchecked=True)


def test_a_port_that_cannot_be_opened_is_an_error(tmp_path):
    (tmp_path / "file").touch()
    for port, message in [
        (tmp_path / "absent", "No such file"),
        (tmp_path / "file", "not a serial port"),
        ("nonsense://", "protocol 'nonsense' not known"),
    ]:
        with pytest.raises(DeviceError, match=f"cannot open .*{message}"):
            Device(port)
    with pty() as (_, port), pytest.raises(InputError, match="baud rate"):
        Device(port, baudrate=0)


def test_a_port_whose_driver_refuses_the_settings_is_an_error(monkeypatch):
    def refuse(*arguments):
        raise termios.error(errno.EINVAL, "Invalid argument")

    with pty() as (_, port):
        monkeypatch.setattr(termios, "tcsetattr", refuse)
        with pytest.raises(DeviceError, match=r"cannot open .*Invalid argument"):
            Device(port)


def test_a_port_in_use_closed_or_gone_is_an_error():
    with toy_simulator() as simulator:
        with Device(simulator.port, timeout=PATIENCE) as closed:
            with pytest.raises(DeviceError, match="another program is using it"):
                Device(simulator.port)
        with pytest.raises(DeviceError, match="has been closed"):
            closed.keygen(TOY)
        device = Device(simulator.port, timeout=PATIENCE)
    with device, pytest.raises(DeviceError, match="lost the connection"):
        device.keygen(TOY)


def test_a_key_that_was_exported_or_loaded_does_not_stay(device):
    keys = device.keygen(TOY)
    assert device._service.run(Operation.EXPORT_KEY).status is Status.NO_KEY
    device.decap(keys.secret_key, bytes(TOY.ciphertext_bytes), TOY)
    assert device._service.run(Operation.EXPORT_KEY).status is Status.NO_KEY


def check_the_session_is_over(device):
    """The firmware wipes a session's key and buffers as it ends."""
    with pytest.raises(DeviceError, match="was reset"):
        device._link.run(Operation.EXPORT_KEY.value)


def test_a_ciphertext_with_bad_padding_does_not_leave_the_key_loaded(device, keys):
    with pytest.raises(InputError, match="padding"):
        device.decap(keys.secret_key, padded(bytes(5)), TOY)
    check_the_session_is_over(device)


@pytest.mark.parametrize("failure", [KeyboardInterrupt, ZeroDivisionError])
def test_an_exception_in_any_frame_ends_the_session(device, keys, monkeypatch, failure):
    port = device._link.line._port
    write = port.write

    def write_half_and_fail(data):
        if next(frames) != last:
            return write(data)
        write(data[: len(data) // 2])
        raise failure

    monkeypatch.setattr("litepqc.sw.host.wire.link._ABANDON_SECONDS", PATIENCE, raising=False)
    monkeypatch.setattr(port, "write", write_half_and_fail)
    for call in (
        lambda: device.keygen(TOY, SEED),
        lambda: device.encap(keys.public_key, TOY, RANDOM),
        lambda: device.decap(keys.secret_key, bytes(5), TOY),
    ):
        for stop in (0, 2, 4):
            frames, last = count(), None
            device.key_state()
            frames, last = count(), stop
            with pytest.raises(failure):
                call()
            check_the_session_is_over(device)


def test_a_kept_key_outlasts_its_session_and_is_not_overwritten():
    keys = kem.keygen(TOY, SEED)
    sent = kem.encap(TOY, keys.public_key, RANDOM)
    with toy_simulator() as simulator:
        with Device(simulator.port, timeout=PATIENCE) as device:
            assert device.keygen_kept(TOY, SEED).public_key == keys.public_key
        with Terminal(simulator.port) as terminal:
            assert "zeroize it first" in terminal.attach().command("keygen")
            assert sent.shared_secret.hex() in terminal.command(f"decap {sent.ciphertext.hex()}")
        with Device(simulator.port, timeout=PATIENCE) as device:
            for overwrite in (
                lambda: device.keygen(TOY),
                lambda: device.keygen_kept(TOY),
                lambda: device.decap(keys.secret_key, sent.ciphertext, TOY),
                device.selftest,
            ):
                with pytest.raises(DeviceError, match="would overwrite"):
                    overwrite()
            device.lock()
            with pytest.raises(InputError, match="padding"):
                device.decap_kept(padded(bytes(5)), TOY)
            assert device.key_state() == KeyState(kept=True, locked=True)
            assert device.decap_kept(sent.ciphertext, TOY).shared_secret == sent.shared_secret
            device.zeroize()
            assert device.key_state() == KeyState(kept=False, locked=False)
            with pytest.raises(DeviceError, match="keeps no secret key"):
                device.decap_kept(sent.ciphertext, TOY)


def test_a_lock_waits_for_a_key_that_stays(device):
    device.lock()
    with pytest.raises(DeviceError, match="is locked"):
        device.keygen(TOY)
    device.selftest()
    assert device.key_state() == KeyState(kept=False, locked=True)
    device.zeroize()


def test_a_seed_does_not_stay_in_the_input_buffer():
    def key_from_leftovers(device):
        device._service.run(Operation.KEYGEN, TOY, supplied=True)
        return device._service.read_public_key()

    from_zeros = kem.keygen(TOY, bytes(32)).public_key
    with toy_simulator() as simulator:
        with Terminal(simulator.port) as terminal:
            terminal.attach().command(f"keygen {SEED.hex()}")
        with Device(simulator.port, timeout=PATIENCE) as device:
            assert key_from_leftovers(device) == from_zeros
            device.keygen(TOY, SEED)
            assert key_from_leftovers(device) == from_zeros
            device._link.write(Buffer.INPUT, SEED)
        with Device(simulator.port, timeout=PATIENCE) as device:
            assert key_from_leftovers(device) == from_zeros


def test_the_hosts_entropy_makes_up_for_a_failed_noise_source():
    with toy_board(faults=Faults(stuck_noise=True)) as board:
        with Device(board.port, timeout=PATIENCE) as device:
            assert device._service.run(Operation.KEYGEN, TOY).status is Status.NOISE_FAILED
            assert device.keygen(TOY).secret_key != device.keygen(TOY).secret_key


def test_a_device_whose_sdram_failed_refuses_to_work():
    with toy_board(faults=Faults(sdram_data=4)) as board:
        with pytest.raises(DeviceError, match="SDRAM failed"):
            Device(board.port, timeout=PATIENCE)
