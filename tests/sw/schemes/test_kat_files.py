"""`kat --file`, with a stand-in for the hardware and with the simulator."""

import hashlib
import json
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import Mock

import pytest

from litepqc.sw.host.cli import known_answer_file, main
from litepqc.sw.host.known_answers.cases import Drbg
from litepqc.sw.host.results import Decapsulation, Encapsulation, KeyPair
from litepqc.sw.host.schemes.mceliece import kat
from tests import vectors
from tests.sw.samples import CT, NAME, PK, SEED, SK

_MASTER = Drbg(bytes(range(48)))
SEEDS = [_MASTER.request(48) for _ in range(3)]
REQUEST = "".join(
    f"count = {count}\nseed = {seed.hex().upper()}\npk =\nsk =\nct =\nss =\n\n"
    for count, seed in enumerate(SEEDS)
)
ANSWER = f"kat --file a.req --params {NAME}"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.req").write_text(REQUEST)


@pytest.fixture
def device(monkeypatch):
    device = Mock()
    device.keygen.side_effect = lambda name, seed: KeyPair(PK, seed + SK[32:], 1, 1)
    device.encap.side_effect = lambda pk, name, random: Encapsulation(random[:96], SEED, 1, 1)
    device.decap.return_value = Decapsulation(SEED, 1, 1)
    monkeypatch.setattr(known_answer_file, "connect", lambda options, params: nullcontext(device))
    return device


@pytest.fixture
def litepqc(capfd):
    def run(line, status=0):
        found, streams = main(line.split()), capfd.readouterr()
        assert found == status, streams
        return streams

    return run


@pytest.fixture
def response(litepqc, device):
    litepqc(ANSWER)
    device.reset_mock()
    return Path("a.rsp").read_text()


@pytest.mark.parametrize("encoding", ["ascii", "utf-16"])
def test_what_is_written_passes_the_check_however_it_is_saved(litepqc, response, encoding):
    assert response.startswith(f"# kem/{NAME}\n\ncount = 0\nseed = 061550234D")
    assert Path("a.rsp").stat().st_mode & 0o777 == 0o600
    Path("b").write_text(response, encoding, newline="\r\n")
    result = json.loads(litepqc("kat --file b --json").out)
    assert result == {"params": NAME, "passed": True, "records": 3, "failures": [], "output": None}


def test_each_wrong_answer_is_named(litepqc, response):
    *before, last = response.split("ct = ")
    wrong = "ct = ".join([*before, CT.hex() + last[192:]]).replace("sk = 7C", "sk = 7D")
    Path("a.rsp").write_text(wrong)
    assert litepqc("kat --file a.rsp", 1).out.splitlines() == [
        "FAILED: record 0 at line 3: sk",
        "ok: record 1 at line 10",
        "FAILED: record 2 at line 17: ct",
        f"{NAME}: 1 of 3 records right",
    ]


def test_a_wrong_decapsulation_fails_the_check_and_writes_nothing(litepqc, device, response):
    device.decap.return_value = Decapsulation(bytes(32), 1, 1)
    assert "record 2 at line 17: decapsulation" in litepqc("kat --file a.rsp", 1).out
    assert "another secret for record 0" in litepqc(f"{ANSWER} --output b", 1).err
    assert not Path("b").exists()


def test_a_record_may_need_many_draws(litepqc, device):
    litepqc(ANSWER)
    drbg = Drbg(SEEDS[-1])
    drbg.request(32)
    assert device.encap.call_args.args[2].startswith(b"".join(map(drbg.request, [256] * 100)))


def test_a_bad_file_is_refused_before_the_hardware_starts(litepqc, device, response):
    for text, options, message in [
        ("", "", "has no records"),
        (REQUEST, "", "does not name its parameter set; give --params"),
        (REQUEST, f"--params {NAME}", "is not called *.req; give --output"),
        (REQUEST, f"--params {NAME} --output a.rsp", "exists; use --force"),
        (REQUEST * 34, "", "has more than 100 records"),
        (REQUEST.replace("count = 1", "count = x"), "", "the count at line 8 is not a number"),
        (REQUEST.replace("count = 1", ""), "", "the seed at line 9 has no count line"),
        (REQUEST.replace("pk =", "mlen = 33"), "", "line 3 is not count, seed"),
        (REQUEST.replace("= 06", "= "), f"--params {NAME}", "has 47 bytes; expected 48"),
        (response[:-71], "", "the ss of record 2 at line 17 has 0 bytes; expected 32"),
        (response[:-3], "", "the ss at line 22 is damaged"),
        (response, "--params mceliece348864", f"is for {NAME}, but --params is"),
        (response, "--params mceliece348864pcf", "the ct of record 0 at line 3 has 96 bytes"),
        (response, "--output new", "has its answers already"),
    ]:
        Path("bad").write_text(text)
        assert message in litepqc(f"kat --file bad {options}", 1).err
    assert device.mock_calls == []


def test_the_hardware_writes_the_published_record(litepqc, serve):
    Path("a.req").write_text(REQUEST.partition("count = 1")[0])
    litepqc(f"{ANSWER} --device {serve(NAME)}")
    _, record, _ = Path("a.rsp").read_text().split("\n\n")
    assert hashlib.sha256(f"{record}\n".encode()).hexdigest() == kat.PUBLISHED[NAME]


@pytest.mark.slow
def test_the_hardware_writes_the_records_of_the_reference(litepqc, serve):
    references = vectors.load(NAME)["records"]
    litepqc(f"{ANSWER} --device {serve(NAME)}")
    records = Path("a.rsp").read_text().lower().split("\n\n")[1:-1]
    for record, reference in zip(records, references[:3], strict=True):
        assert record.endswith("sk = {sk}\nct = {ct}\nss = {ss}".format(**reference))
    litepqc(f"kat --file a.rsp --device {serve(NAME)}")
