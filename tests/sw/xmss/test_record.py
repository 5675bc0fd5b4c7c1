"""A backup, a copy or a seed that is used again skips the indices that are spent."""

import json
import os
import shutil
from pathlib import Path

import pytest

from litepqc.cores.xmss.params import PARAMETER_SETS, TOY_SETS
from litepqc.sage_ref.xmss import signatures
from litepqc.sw.host import Device, DeviceError, InputError
from litepqc.sw.host.cli import main
from litepqc.sw.host.known_answers.signatures import sign_once
from litepqc.sw.host.schemes.client import Outcome
from litepqc.sw.host.schemes.xmss.client import Operation, Status, XmssClient
from litepqc.sw.host.schemes.xmss.signing_key import SigningKey
from tests.sw.lines import PATIENCE, Terminal
from tests.sw.xmss.conftest import PUBLIC_KEY, SEED, TOY, fresh_key, next_index
from tests.vectors import flipped

SIGN = "sign --sk sk --message text --signature sig --force"
OTHER_SEED = bytes(96)


def records(state_folder):
    return [path for path in state_folder.rglob("*") if path.is_file()]


@pytest.fixture
def said(key, port, capfd):
    """Runs a command line that succeeds, and returns its JSON and its standard error."""

    def run(line):
        assert main([*line.split(), "--device", port, "--json"]) == 0
        out, error = capfd.readouterr()
        return json.loads(out), error

    return run


def test_a_restored_file_skips_forward_and_says_so(said, key):
    result, error = said(f"{SIGN} --skip-to 1")
    assert "skipped" not in error
    key.write_bytes(fresh_key())
    result, error = said(SIGN)
    assert Path("sig").read_bytes() == signatures.sign(TOY, SEED, 2, b"text")
    assert (result["index"], result["skipped"], next_index(key)) == (2, 2, 3)
    assert "skipped from index 0 to 2" in error
    result, error = said(SIGN)
    assert (result["index"], result["skipped"], "skipped" in error) == (3, 0, False)


def test_a_hosts_wipe_first_records_what_the_console_has_signed(said, port):
    Path("seed").write_bytes(SEED)
    keygen = f"keygen --params {TOY.name} --pk kept.pk --seed seed --force"
    said(keygen)
    with Terminal(port) as terminal:
        for line in ("index 0", "sign aa", "sign bb"):
            assert "error" not in terminal.attach().command(line)
    assert said(keygen)[0]["skipped"] == 2
    said("zeroize")


def test_a_key_to_verify_with_is_sent_again_after_signing(device, key):
    signed = device.sign(key, b"a").signature
    device.keygen_kept(TOY)
    assert device.verify(PUBLIC_KEY, b"a", signed, TOY)
    device.zeroize()
    device.sign(key, b"b")
    assert device.verify(PUBLIC_KEY, b"a", signed, TOY)


def test_a_copy_skips_into_another_tree_and_cannot_be_sent_back(device, key):
    copy = Path(shutil.copy(key, "copy"))
    device.sign(key, b"", skip_to=5)
    with pytest.raises(InputError, match="has left are 6 to 15, counting those that a copy"):
        device.sign(copy, b"", skip_to=5)
    signed = device.sign(copy, b"a")
    assert (signed.signature, signed.skipped) == (signatures.sign(TOY, SEED, 6, b"a"), 6)


def test_a_used_up_key_stays_so_in_a_backup_and_from_its_seed(device, key):
    device.sign(key, b"", skip_to=15)
    key.write_bytes(fresh_key())
    for attempt in (lambda: device.sign(key, b""), lambda: device.keygen_kept(TOY, SEED)):
        with pytest.raises(InputError, match="is used up"):
            attempt()
    assert key.read_bytes() == fresh_key()
    assert not device.key_state().kept


def test_a_file_that_is_ahead_moves_the_record_on_even_if_it_cannot_sign(litepqc, key):
    key.write_bytes(SigningKey.decode(fresh_key()).at(16).encode())
    assert "used up" in litepqc(SIGN, fail=True)
    key.write_bytes(fresh_key())
    assert "used up" in litepqc(SIGN, fail=True)


def test_keys_share_a_count_only_if_they_share_their_one_time_keys(device, key, state_folder):
    """The secret seed and the public seed make those, and SK_PRF does not."""
    for place, index in [(0, 0), (95, 0), (32, 0), (33, 1)]:
        key.write_bytes(fresh_key(seed=flipped(SEED, [(place, 1)])))
        assert device.sign(key, b"").index == index
    stored = b"".join(path.name.encode() + path.read_bytes() for path in records(state_folder))
    for secret in (SEED[8:16], SEED[40:48]):
        assert secret not in stored
        assert secret.hex().encode() not in stored


def test_another_set_from_the_same_seed_skips_the_leaves_that_are_spent(litepqc, key):
    litepqc(f"{SIGN} --skip-to 2")
    key.write_bytes(fresh_key(TOY_SETS["XMSS-SHA2_2_256"]))
    assert "has left are 3 to 3" in litepqc(f"{SIGN} --skip-to 2", fail=True)


def test_a_set_whose_layers_would_sign_other_roots_with_the_same_leaves_is_refused(litepqc, key):
    litepqc(SIGN)
    key.write_bytes(fresh_key(PARAMETER_SETS["XMSSMT-SHA2_20/4_256"]))
    assert f"has the seed of a key of {TOY.name}" in litepqc(SIGN, fail=True)


def test_a_file_and_a_kept_key_from_one_seed_share_a_count(said, litepqc):
    Path("seed").write_bytes(SEED)
    said(SIGN)
    result, error = said(f"keygen --params {TOY.name} --pk pk --seed seed --force")
    try:
        assert litepqc(SIGN.replace("--sk sk", ""))["index"] == 1
    finally:
        litepqc("zeroize")
    assert (result["skipped"], "skipped to index 1" in error) == (1, True)
    assert litepqc(SIGN)["index"] == 2


def test_a_kept_key_is_known_after_a_peers_key_has_been_used(device):
    device.keygen_kept(TOY, SEED)
    theirs = signatures.public_key(TOY, OTHER_SEED)
    assert device.verify(theirs, b"", signatures.sign(TOY, OTHER_SEED, 0, b""))
    assert device.sign_kept(b"").index == 0
    device.zeroize()
    device.keygen_kept(TOY, SEED)
    assert device.sign_kept(b"").index == 1


def test_a_kept_keys_record_is_saved_before_the_device_is_asked(device, monkeypatch):
    def cut(client, operation, *arguments, **options):
        if operation is Operation.SIGN:
            raise KeyboardInterrupt
        return order(client, operation, *arguments, **options)

    order = XmssClient.order
    device.keygen_kept(TOY, SEED)
    with monkeypatch.context() as patch:
        patch.setattr(XmssClient, "order", cut)
        with pytest.raises(KeyboardInterrupt):
            device.sign_kept(b"")
    signed = device.sign_kept(b"")
    assert (signed.index, signed.skipped) == (1, 1)


def test_a_random_kept_key_and_the_published_keys_leave_no_record(device, state_folder):
    first = sign_once(device, TOY, fresh_key(), 0)
    assert sign_once(device, TOY, fresh_key(), 0) == first
    device.selftest()
    device.keygen_kept(TOY)
    assert device.sign_kept(b"").index == 0
    assert not list(state_folder.iterdir())


@pytest.fixture
def turns(port):
    """The console's answers to some lines, and a host's call, each with the port to itself."""

    def console(*lines):
        with Terminal(port) as terminal:
            terminal.attach()
            return "".join(map(terminal.command, lines))

    def host(method, *arguments, **options):
        with Device(port, timeout=PATIENCE) as device:
            return method(device, *arguments, **options)

    yield console, host
    console("zeroize")


def test_the_consoles_key_from_a_seed_waits_for_its_index_or_a_record(turns):
    console, host = turns
    assert "SIGNATURE" not in console(f"keygen {SEED.hex()}", "index", "index 99", "sign 00")
    with pytest.raises(InputError, match=r"no record here.*--skip-to 0"):
        host(Device.sign_kept, b"")
    assert host(Device.sign_kept, b"", skip_to=0).index == 0
    console("zeroize", f"keygen {SEED.hex()}")
    signed = host(Device.sign_kept, b"")
    assert (signed.signature, signed.skipped) == (signatures.sign(TOY, SEED, 1, b""), 1)


def test_a_host_goes_on_from_the_index_stated_at_the_console_and_takes_the_count_over(turns):
    console, host = turns
    assert "index: 1\nleft: 14" in console(f"keygen {SEED.hex()}", "index 1", "sign 00")
    assert host(Device.sign_kept, b"").index == 2
    assert "state the next index with index N" in console("sign 00")
    assert "index: 3\nleft: 12" in console("index 3", "sign 00")


def test_the_console_waits_with_a_hosts_key_only_if_that_is_from_a_seed(turns, key):
    console, host = turns
    host(Device.sign, key, b"")
    assert host(Device.keygen_kept, TOY, SEED).public_key == PUBLIC_KEY
    assert "no computer records what the console signs" in console("sign 00")
    assert "has not yet passed" in console("index 0", "zeroize")
    host(Device.keygen_kept, TOY)
    assert "SIGNATURE" in console("sign 00")


def test_firmware_without_labels_gets_no_new_key_but_signs_with_its_own(turns, monkeypatch):
    def released(client, operation, *arguments, **options):
        if operation.name == "LABEL":
            return Outcome(Status.BAD_OPERATION, 0, 0)
        return run(client, operation, *arguments, **options)

    run, (console, host) = XmssClient.run, turns
    monkeypatch.setattr(XmssClient, "run", released)
    for seed in (SEED, None):
        with pytest.raises(DeviceError, match=r"cannot tell which key it keeps.*build it again"):
            host(Device.keygen_kept, TOY, seed)
    assert not host(Device.key_state).kept
    console(f"keygen {SEED.hex()}")
    with pytest.raises(InputError, match="cannot tell whether its key is from a seed"):
        host(Device.sign_kept, b"")
    assert host(Device.sign_kept, b"", skip_to=0).index == 0


def test_a_damaged_record_is_refused_with_advice_that_works(litepqc, key, state_folder):
    litepqc(f"{SIGN} --skip-to 2")
    [record] = records(state_folder)
    whole = record.read_bytes()
    key.write_bytes(fresh_key())
    for damaged in (b"", whole[:-4], whole.replace(b" 3\n", b" 1\n"), b"\xff" * len(whole)):
        record.write_bytes(damaged)
        assert f"is damaged. Delete {record}, and" in litepqc(SIGN, fail=True)
    assert key.read_bytes() == fresh_key()
    record.unlink()
    assert litepqc(f"{SIGN} --skip-to 3")["index"] == 3


def test_nothing_is_signed_without_a_state_folder(litepqc, key, state_folder, monkeypatch):
    (state_folder / "litepqc").write_text("a file in the way")
    Path("seed").write_bytes(SEED)
    for line in (SIGN, f"keygen --params {TOY.name} --pk new --seed seed"):
        assert "set XDG_STATE_HOME" in litepqc(line, fail=True)
    assert key.read_bytes() == fresh_key()
    monkeypatch.setenv("XDG_STATE_HOME", str(state_folder / "another"))
    assert litepqc(SIGN)["index"] == 0


@pytest.mark.parametrize("mode", [0o400, 0o640])
def test_signing_leaves_the_files_mode_alone(device, key, mode):
    key.chmod(mode)
    device.sign(key, b"", skip_to=4)  # The new tree makes it write the file twice.
    assert key.stat().st_mode & 0o777 == mode


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can write as another user")
def test_root_leaves_the_file_and_the_state_folder_to_their_owner(litepqc, key, state_folder):
    for path in (key, state_folder):
        os.chown(path, 1234, 5678)
    litepqc(SIGN)
    owners = {(path.stat().st_uid, path.stat().st_gid) for path in (key, *state_folder.rglob("*"))}
    assert owners == {(1234, 5678)}
