"""Mistakes are reported before the search for a code's F(y), which can take minutes."""

import os
from pathlib import Path

import pytest

from litepqc.cores.mceliece import codes
from litepqc.sw.host.cli import main

HUGE, LARGE = "--params m=14,t=1170,n=16384", "--params m=14,t=400,n=16384"


class SearchBeganError(Exception):
    pass


@pytest.fixture(autouse=True)
def _no_search(tmp_path, monkeypatch):
    def candidates(*_):
        raise SearchBeganError

    monkeypatch.setattr(codes, "_candidates", candidates)
    monkeypatch.setenv("LITEPQC_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    Path("out").mkdir()
    for name in ("in", "out/mceliece_engine.v", "out/a.req", "out/a.rsp"):
        Path(name).write_text("kept")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"encap {HUGE} --pk missing --ct ct --ss ss", "--pk missing: No such file"),
        (f"encap {LARGE} --pk in --random out --ct ct --ss ss", "--random out: is a folder"),
        (f"encap {LARGE} --pk in --ct in --ss ss --force", "--ct in: would overwrite the input"),
        (f"keygen {HUGE} --seed missing --pk pk --sk sk", "--seed missing: No such file"),
        (f"keygen {HUGE} --pk pk --sk in", "--sk in: exists"),
        (f"decap {HUGE} --sk in --ct missing --ss ss", "--ct missing: No such file"),
        (f"decap {HUGE} --sk in --ct in --ss no/ss", "--ss no/ss: the folder"),
        (f"encrypt {HUGE} --pk in --error missing --ct ct", "--error missing: No such file"),
        (f"decrypt {HUGE} --sk in --ct in --error out", "--error out: is a folder"),
        (f"verilog {HUGE} --output in", "--output in: is not a folder"),
        (f"verilog {HUGE} --output out", "--output out/mceliece_engine.v: exists"),
        (f"build {HUGE} --board ulx3s-85f --output in/build", "/in is not a folder"),
        (f"bench {LARGE} --route in", "--route in: is not a folder"),
        (f"sim {HUGE} --profile missing.toml", "unknown profile 'missing.toml'"),
        (f"build {HUGE} --board ulx3s-85f --sdram none", "has no SDRAM called none"),
        (f"selftest {HUGE} --device ./missing", "cannot open ./missing: No such file"),
        (f"keygen {HUGE} --pk pk --sk sk --format pem", "m=14,t=1170,n=16384"),
        (f"convert {HUGE} --sk missing --output sk --format hex", "--sk missing: No such file"),
        (f"convert {HUGE} --pk in --output no/pk --format hex", "--output no/pk: the folder"),
        (f"kat {HUGE} --file missing", "--file missing: No such file"),
        (f"kat {HUGE} --file out/a.req", "--output out/a.rsp: exists"),
        (f"kat {HUGE}", "has no published known answer"),
        (f"encap {HUGE} --pk in --ct ct --ss ss", "cannot encapsulate: 1170 random positions"),
        (f"bench {HUGE}", "cannot encapsulate"),
        (f"convert {HUGE} --pk in --output pk --format hex", "bytes; expected 16380"),
        (f"keygen {HUGE} --seed in --pk pk --sk sk", "bytes; expected 32"),
        (f"build {HUGE} --board ulx3s-12f --baud 100", "the baud rate must be"),
        ("encap --params m=14,t=1171,n=16384 --pk missing --ct ct --ss ss", "n must exceed m*t"),
    ],
)
def test_a_mistake_is_reported_before_the_search(line, message, capsys):
    assert main(line.split()) == 1
    assert message in capsys.readouterr().err
    assert set(os.listdir()) == {"in", "out"}  # noqa: PTH208


@pytest.mark.parametrize(
    "line",
    [
        f"keygen {HUGE} --pk in --sk sk --force",
        f"encap {HUGE} --pk key --random key --ct ct --ss ss",
        f"encrypt {HUGE} --pk key --error error --ct ct",
        f"verilog {HUGE} --output new/folder",
    ],
)
def test_what_can_work_is_not_refused(line):
    Path("key").write_bytes(bytes(14 * 1170))
    Path("error").write_bytes((2**1170 - 1).to_bytes(2048, "little"))
    with pytest.raises(SearchBeganError):
        main(line.split())


def test_the_check_takes_nothing_from_a_pipe():
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDWR | os.O_NONBLOCK), "r+b", buffering=0) as pipe:
        pipe.write(b"key")
        with pytest.raises(SearchBeganError):
            main(f"encap {LARGE} --pk pipe --ct ct --ss ss".split())
        assert pipe.read(9) == b"key"
