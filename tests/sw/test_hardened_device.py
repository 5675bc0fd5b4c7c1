"""A hardened engine gives the same bytes through the firmware, the C driver and a bridge."""

from dataclasses import replace
from unittest.mock import patch

import pytest

from litepqc.cores.build import Build
from litepqc.soc.sim.simulator import Simulator
from litepqc.sw.host import Device, DeviceError
from litepqc.sw.host.cli import main
from tests import toys
from tests.reuse import test_bridge, test_driver
from tests.sw.kems import KEMS, flipped
from tests.sw.lines import PATIENCE, toy_set
from tests.sw.test_device import check_against_the_model

pytestmark = pytest.mark.slow

DEFENCES = {"masked": True, "redundant": True}
PROFILE = replace(toys.PROFILES["narrow"], name="hard", **DEFENCES)
KEM = replace(KEMS["mceliece"], simulator=lambda: Simulator([Build(toy_set(), PROFILE)]))


@pytest.fixture(scope="module")
def port():
    with KEM.simulator() as simulator:
        yield simulator.port


@pytest.fixture
def device(port):
    with Device(port, timeout=PATIENCE) as device:
        yield device


@pytest.mark.parametrize("form", ["", "pcf"])
def test_the_firmware_joins_the_shares(device, form):
    check_against_the_model(device, toy_set(form))


def test_the_self_test_passes(device):
    device.selftest()
    assert device.info.is_masked


def test_a_key_is_loaded_once_for_many_ciphertexts_and_goes_with_the_next_call(device):
    own, peer, sent = KEM.own.secret_key, KEM.peer.secret_key, KEM.sent.ciphertext
    calls = [(own, sent), (own, flipped(sent, 0)), (peer, sent), (peer, sent)]
    received = [device.decap(*call, KEM.params) for call in calls]
    assert [each.shared_secret for each in received] == [KEM.decap(KEM.params, *x) for x in calls]
    assert [bool(each.load_cycles) for each in received] == [True, False, True, False]
    with pytest.raises(DeviceError, match="keeps no secret key"):
        device.decap_kept(sent, KEM.params)
    assert device.decap(peer, sent, KEM.params).load_cycles


def test_the_driver_joins_the_shares(tmp_path):
    with test_driver.running(KEM, tmp_path) as program:
        test_driver.test_an_exchange_gives_the_models_bytes(KEM, program)


def test_a_host_behind_a_bridge_joins_the_shares(tmp_path):
    with (
        patch.object(test_bridge, "SMALL", replace(test_bridge.SMALL, name="hard", **DEFENCES)),
        test_bridge.served(tmp_path) as server,
        Device.remote(*server, timeout=PATIENCE) as device,
    ):
        check_against_the_model(device, test_bridge.TOY)
        assert device.info.is_masked
        assert not any(test_bridge.leftovers(server))


def test_the_command_line_warns_that_it_loads_the_key(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    common = "--params m=6,t=4,n=56 --profile hardened"
    for line in ("keygen --pk pk --sk sk", "encap --pk pk --ct ct --ss sent"):
        assert main(f"{line} {common}".split()) == 0
    assert "not masked" not in capsys.readouterr().err
    assert main(f"decap --sk sk --ct ct --ss received {common}".split()) == 0
    assert "loading a key is not masked" in capsys.readouterr().err
    assert (tmp_path / "sent").read_bytes() == (tmp_path / "received").read_bytes()
