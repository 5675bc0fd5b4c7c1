"""What `Device` makes of a device's description, with a stand-in for the link."""

from functools import partial
from unittest.mock import Mock

import pytest

from litepqc.cores.frodo.interface import Operation
from litepqc.sw.host import Device, DeviceError, connection
from litepqc.sw.host.schemes import find_set
from litepqc.sw.host.session import FORM_FLAGS, RESULT
from litepqc.sw.host.wire.requests import OneAtATime

FRODO, MCELIECE = "FrodoKEM-976-AES", "mceliece348864"


def connect(monkeypatch, engines):
    """A device whose `engines` have these codes and sizes of key, by their number on the link."""

    def describe(target=0):
        link.target = target
        fields = {"board": "simulator", "codes": ",".join(code for code, _ in engines.values())}
        if target not in engines:
            return fields
        code, size = engines[target]
        sizes = {"rows": 1, "row_bytes": size, "row_stride": size, "input_bytes": 2**15}
        return fields | {"code": code, "profile": "fast"} | {k: str(v) for k, v in sizes.items()}

    def run(command, *_):
        link.commands.append((link.target, command))
        kept_form = link.commands[0][1] & FORM_FLAGS
        return RESULT.pack(link.statuses.get(link.target, 0), 1, 1, kept_form)

    link = Mock(
        open=describe, run=run, read=lambda _, size, __: bytes(size), commands=[], statuses={}
    )
    link.post = lambda request: partial(OneAtATime._carry_out, link, request)
    monkeypatch.setattr(connection, "Line", Mock())
    monkeypatch.setattr(connection, "NetworkLink", lambda *_: link)
    return Device("port"), link


@pytest.fixture
def hybrid(monkeypatch):
    return connect(monkeypatch, {0: (MCELIECE, 261120), 1: (FRODO, 15632)})


def test_a_code_of_ones_own_keeps_its_commas(monkeypatch):
    found, _ = connect(monkeypatch, {0: ("m=11,t=50,n=2048", 1), 1: (FRODO, 15632)})
    assert found.info.codes == ("m=11,t=50,n=2048", FRODO)


@pytest.mark.parametrize(
    ("name", "target", "flags"),
    [(MCELIECE, 0, 0), (f"{MCELIECE}pc", 0, 32), (FRODO, 1, 0), (f"e{FRODO}", 1, 16)],
)
def test_a_ciphertexts_size_finds_the_kept_keys_engine_and_form(hybrid, name, target, flags):
    found, link = hybrid
    found.decap_kept(bytes(find_set(name).ciphertext_bytes))
    assert link.commands[0] == (target, Operation.DECAP.value | flags)


@pytest.mark.parametrize("failing", [0, 1])
def test_an_engine_that_fails_does_not_keep_the_other_from_being_wiped(hybrid, failing):
    found, link = hybrid
    link.statuses[failing] = 10
    with pytest.raises(DeviceError, match="did not finish"):
        found.zeroize()
    assert sorted(link.commands) == [(target, Operation.ZEROIZE.value) for target in (0, 1)]


def test_a_device_with_only_an_unknown_scheme_is_named(monkeypatch):
    with pytest.raises(DeviceError, match="was built for Other-1"):
        connect(monkeypatch, {7: ("Other-1", 1)})
