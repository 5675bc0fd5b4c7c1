"""The command line, on codes that are not in the standard and on builds of fewer operations."""

import base64
import json
from pathlib import Path

import pytest

from litepqc.cores.build import Build
from litepqc.cores.mceliece.codes import find_set
from litepqc.cores.mceliece.interface import KEM, Operation
from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.cores.mceliece.profiles import SMALL
from litepqc.sage_ref.mceliece import kem, niederreiter
from litepqc.soc.sim.simulator import Simulator
from litepqc.sw.host import Device, DeviceError
from litepqc.sw.host.cli import main
from litepqc.sw.host.keyfiles import readers
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.keyfiles.files import File

NAME = "m=6,t=5,n=53"
PARAMS = find_set(NAME)
OWN = f"--params {NAME} --profile small"
ERROR = (0b1011 << 49 | 0b101).to_bytes(7, "little")


@pytest.fixture
def litepqc(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("seed").write_bytes(bytes(32))

    def run(line, status=0):
        assert main(line.split()) == status
        return "".join(capsys.readouterr())

    return run


def read(*names):
    return tuple(Path(name).read_bytes() for name in names)


def exchange(litepqc, options, params, error):
    litepqc(f"keygen {options} --seed seed --pk pk --sk sk")
    assert read("pk", "sk") == kem.keygen(params, bytes(32))[:2]
    Path("e").write_bytes(error)
    litepqc(f"encrypt {options} --pk pk --error e --ct ct")
    assert json.loads(litepqc(f"decrypt {options} --sk sk --ct ct --error found --json"))["cycles"]
    rows = kem.parse_public_key(params.code, *read("pk"))
    positions = [k for k in range(params.code.n) if error[k // 8] >> k % 8 & 1]
    assert read("ct", "found") == (niederreiter.encode(params.code, rows, positions), error)


def test_bare_niederreiter_and_the_kem_on_a_code_of_odd_sizes(litepqc):
    exchange(litepqc, OWN, PARAMS, ERROR)
    litepqc(f"encap {OWN} --pk pk --ct message --ss sent")
    litepqc(f"decap {OWN} --sk sk --ct message --ss received")
    assert read("sent") == read("received") == (kem.decap(PARAMS, *read("sk", "message")),)

    Path("light").write_bytes(b"\x01" + bytes(6))
    Path("zeros").write_bytes(bytes(4))
    assert "weight 1; expected 5" in litepqc(f"encrypt {OWN} --pk pk --error light --ct x", 1)
    assert "no error vector" in litepqc(f"decrypt {OWN} --sk sk --ct zeros --error x", 1)
    assert "must be named with --params" in litepqc("encap --pk pk --ct x --ss y", 1)
    assert not Path("x").exists()


@pytest.mark.parametrize(
    "encode", [bytes, base64.encodebytes, lambda e: e.hex(" ").upper().encode()]
)
def test_an_error_vector_is_read_in_any_form_though_it_is_mostly_zeros(tmp_path, encode):
    params = PARAMETER_SETS["mceliece460896"]
    error = sum(0xA << 40 * k for k in range(48)).to_bytes(params.code.error_bytes, "little")
    (tmp_path / "e").write_bytes(encode(error))
    assert readers.checked(File("--error", str(tmp_path / "e")), FileKind.ERROR, params) == error


def test_a_locked_key_decapsulates_but_does_not_decrypt():
    with Device.simulate(NAME, "small") as device:
        key = device.keygen_kept(NAME).public_key
        ciphertext, sent = device.encrypt(key, ERROR).ciphertext, device.encap(key)
        assert device.decrypt(None, ciphertext).error == ERROR
        device.lock()
        with pytest.raises(DeviceError, match="locked"):
            device.decrypt(None, ciphertext)
        assert device.decap_kept(sent.ciphertext).shared_secret == sent.shared_secret


def test_a_build_has_only_what_it_asks_for(litepqc):
    keys = kem.keygen(PARAMS, bytes(32))
    for name, contents in {"pk": keys.public_key, "sk": keys.secret_key, "e": ERROR}.items():
        Path(name).write_bytes(contents)
    with Simulator([Build(PARAMS, SMALL, (Operation.ENCAP,))]) as simulator:
        device = f"--params {NAME} --device {simulator.port}"
        litepqc(f"encap {device} --pk pk --ct ct --ss ss")
        for command in (
            "keygen --pk x --sk y",
            "decap --sk sk --ct ct --ss x",
            "encrypt --pk pk --error e --ct x",
            "decrypt --sk sk --ct ct --error x",
            "selftest",
        ):
            assert "built without" in litepqc(f"{command} {device}", 1)
    assert read("ss") == (kem.decap(PARAMS, *read("sk", "ct")),)


@pytest.mark.slow
@pytest.mark.parametrize("operation", KEM[::2], ids=lambda operation: operation.name)
def test_the_other_operations_work_alone(operation):
    keys = kem.keygen(PARAMS, bytes(32))
    sent = kem.encap(PARAMS, keys.public_key, bytes(range(200)))
    with Device.simulate(NAME, "small", operations=(operation,)) as device:
        if operation is Operation.KEYGEN:
            assert device.keygen(NAME, bytes(32)).secret_key == keys.secret_key
        else:
            assert (
                device.decap(keys.secret_key, sent.ciphertext).shared_secret == sent.shared_secret
            )


@pytest.mark.slow
@pytest.mark.parametrize("name", ["m=14,t=5,n=9001", "m=4,t=2,n=9", "mceliece348864f"])
def test_the_largest_and_the_least_field_and_a_standard_set(litepqc, name):
    code = (params := find_set(name) if "=" in name else PARAMETER_SETS[name]).code
    error = (2**code.t - 1 << code.n - code.t).to_bytes(code.error_bytes, "little")
    exchange(litepqc, f"--params {name} --profile small", params, error)
