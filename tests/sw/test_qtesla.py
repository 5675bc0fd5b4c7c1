"""qTESLA through the SoC. An engine takes minutes to build, so nearly all of this is slow."""

import json
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from random import Random

import pytest

from litepqc.cores.build import Build
from litepqc.cores.qtesla.params import P_I, P_III, PARAMETER_SETS, TOY
from litepqc.cores.qtesla.profiles import FAST, SMALL
from litepqc.sage_ref.qtesla.signatures import Model
from litepqc.soc.schemes.qtesla.self_test import DIGESTS
from litepqc.soc.sim.simulator import Simulator
from litepqc.sw.host import Device, InputError
from litepqc.sw.host.schemes import signer_of
from tests import vectors
from tests.soc.schemes.answers import summed
from tests.sw.lines import PATIENCE, Terminal, as_export, exported
from tests.vectors import flipped

slow = pytest.mark.slow
MODEL, SEED = Model(TOY, sage=False), bytes(range(32))
MEANS = {P_I: (8.4, 8.84), P_III: (14.3, 7.41)}
"""Of the draws for a key, and of the attempts at a signature."""
MOST_CYCLES = {
    (P_I, FAST): (48_000, 92_000, 22_000),
    (P_III, FAST): (195_000, 187_000, 53_000),
    (P_I, SMALL): (92_500, 416_500, 94_700),
    (P_III, SMALL): (230_500, 774_500, 231_600),
}
"""Of mean key generation, of key loading with mean signing, and of verification."""


def digest(octets):
    return sha256(octets).hexdigest()


@pytest.mark.parametrize(
    "params", [TOY, *(pytest.param(each, marks=slow) for each in (P_I, P_III))], ids=DIGESTS
)
def test_the_self_tests_answer_is_the_models(params):
    model = Model(params, sage=False)
    public_key, secret_key, _ = model.keygen(bytes(32))
    signature = model.sign(secret_key, bytes(4), bytes(32)).signature
    assert DIGESTS[params.name] == summed(public_key, secret_key, signature)


@pytest.mark.parametrize("params", PARAMETER_SETS.values(), ids=PARAMETER_SETS)
def test_the_published_digests_are_the_references(params):
    known, signer = vectors.load(params.name), signer_of(params)
    assert signer.published[params.name] == known["kat_first_record_sha256"]
    assert signer.published_in_full[params.name] == known["kat_rsp_sha256"]


def test_its_files_are_checked_before_any_hardware_starts(command_line):
    files = {
        "pk": bytes(P_I.public_key_bytes),
        "sk": bytes(P_I.secret_key_bytes),
        "short": bytes(5),
    }
    sign, named = "sign --sk sk --message pk --signature sig", f"--params {P_I.name}"
    for line in (sign, "verify --pk pk --message pk --signature sk"):
        assert named in command_line(line, 1, **files)
    assert "has 5 bytes; expected 32" in command_line(f"{sign} {named} --random short", 1)
    assert "expected 12392" in command_line(f"{sign} --params {P_III.name}", 1)


@pytest.fixture(scope="module")
def port():
    with Simulator([Build(TOY, SMALL)], self_test=True) as simulator:
        yield simulator.port


@slow
def test_the_library_signs_a_message_of_any_length(port):
    with Device(port, timeout=PATIENCE) as device:
        keys, random = device.keygen(TOY, SEED), bytes(range(32, 64))
        assert (keys.public_key, keys.secret_key, keys.attempts) == MODEL.keygen(SEED)
        for size in (0, 4063, 4064, 4065, 4096, 9001):
            message = Random(size).randbytes(size)
            signed = device.sign(keys.secret_key, BytesIO(message), TOY, random=random)
            known = MODEL.sign(keys.secret_key, message, random)
            assert (signed.signature, signed.attempts) == known[:2]
            assert device.verify(keys.public_key, message, signed.signature, TOY)
        drawn = {device.sign(keys.secret_key, message, TOY).signature for _ in range(2)}
        assert [MODEL.verify(keys.public_key, message, each) for each in drawn] == [True, True]
        with pytest.raises(InputError, match="damaged"):
            device.sign(flipped(keys.secret_key, [(0, 1)]), b"", TOY)


@slow
def test_the_commands_sign_and_verify(port, command_line):
    there = f"--params {TOY.name} --device {port}"
    command_line(f"keygen --pk pk --sk sk --seed seed {there}", seed=SEED)
    line = f"--message text --signature sig {there}"
    report = command_line(f"sign --sk sk --random seed {line} --json", text="text")
    known = MODEL.sign(Path("sk").read_bytes(), b"text", SEED)
    assert (Path("sig").read_bytes(), json.loads(report)["attempts"]) == known[:2]
    assert "sig is valid" in command_line(f"verify --pk pk {line}")
    assert "does not match" in command_line(f"verify --pk pk {line}", 1, text="other")
    assert "passed" in command_line(f"selftest {there}")


@slow
def test_the_console_says_what_it_is_and_signs(port):
    with Terminal(port) as terminal:
        terminal.attach()
        assert "research scheme" in terminal.fields(f"keygen {SEED.hex()}")["warning"]
        answer = terminal.command("sign 61")
        assert "warning" not in answer
        signature = exported(answer)
        assert MODEL.verify(MODEL.keygen(SEED).public_key, b"a", signature)
        pasted = as_export(signature, TOY.name, " SIGNATURE")
        assert "is valid" in terminal.type(f"verify 61\r{pasted}")
        terminal.command("zeroize")


def mean(cycles_by_count, count):
    """The cycles for a fractional `count` of draws or attempts, from the least and the most."""
    (few, least), *_, (many, most) = sorted(cycles_by_count.items())
    return round(least + (most - least) * (count - few) / (many - few))


@slow
@pytest.mark.parametrize(("params", "profile"), MOST_CYCLES, ids=lambda each: each.name)
def test_the_references_records_and_the_cycles(params, profile, command_line):
    records, keygens, signings, others = vectors.load(params.name)["records"], {}, {}, []
    with Simulator([Build(params, profile)], self_test=True) as simulator:
        with Device(simulator.port, timeout=PATIENCE) as device:
            for record in records:
                keys = device.keygen(params, bytes.fromhex(record["seed"]))
                found = digest(keys.public_key), digest(keys.secret_key), keys.attempts
                assert found == (record["pk_sha256"], record["sk_sha256"], record["draws"])
                keygens[keys.attempts] = keys.cycles
                for case in record["signatures"]:
                    message, random = (bytes.fromhex(case[k]) for k in ("message", "random"))
                    signed = device.sign(keys.secret_key, message, params, random=random)
                    found = digest(signed.signature), signed.attempts
                    assert found == (case["signature_sha256"], case["attempts"]), case["why"]
                    valid = device.verify(keys.public_key, message, signed.signature, params)
                    assert valid
                    signings[signed.attempts] = signed.cycles
                    others.append((signed.load_cycles, signed.check_cycles, valid.cycles))
                for case in record["invalid"]:
                    message, signature = (bytes.fromhex(case[k]) for k in ("message", "signature"))
                    assert not device.verify(keys.public_key, message, signature, params)
        every = "--all" * (profile is SMALL and params is P_I)
        assert "ok: the pub" in command_line(
            f"kat --params {params.name} --device {simulator.port} {every}"
        )

    (draws, attempts), (load, check, verify) = MEANS[params], others[0]
    cycles = mean(keygens, draws), load + mean(signings, attempts), verify
    print(f"{cycles=}, {load=}, {check=}, an attempt: {mean(signings, 2) - mean(signings, 1)}")
    assert all(a <= b for a, b in zip(cycles, MOST_CYCLES[params, profile], strict=True))
