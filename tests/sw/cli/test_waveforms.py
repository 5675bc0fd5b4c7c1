"""`--vcd` on the simulated SoC."""

import json
import re
import stat
from pathlib import Path

import pylibfst
import pytest

from litepqc.sw.host.cli import main

KEYGEN = "keygen --params m=5,t=3,n=29 --profile small --seed seed --pk pk --sk sk --json"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("seed").write_bytes(bytes(32))


def test_a_vcd_holds_the_cycles_that_were_reported_and_is_as_private_as_the_key(capsys):
    assert main(f"{KEYGEN} --vcd wave.vcd".split()) == 0
    cycles, text = json.loads(capsys.readouterr().out)["cycles"], Path("wave.vcd").read_text()
    code = re.search(r"\$var wire +\d+ (\S+) result__payload ", text)[1]
    results = [int(bits, 2) for bits in re.findall(rf"(?m)^b([01]+) {re.escape(code)}$", text)]
    assert cycles in [word >> 20 for word in results]
    assert stat.S_IMODE(Path("wave.vcd").stat().st_mode) == 0o600
    assert {path.name for path in Path().iterdir()} == {"seed", "pk", "sk", "wave.vcd"}


@pytest.mark.slow
def test_gtkwaves_library_reads_an_fst(capsys):
    assert main(f"{KEYGEN} --vcd wave.fst".split()) == 0
    reader = pylibfst.lib.fstReaderOpen(b"wave.fst")
    _, signals = pylibfst.get_scopes_signals2(reader)
    assert any("command__valid" in name for name in signals.by_name)
    assert pylibfst.lib.fstReaderGetEndTime(reader) > json.loads(capsys.readouterr().out)["cycles"]
    pylibfst.lib.fstReaderClose(reader)


def test_a_waveform_is_refused_at_once_if_it_cannot_be_had(capsys):
    assert main(f"{KEYGEN} --vcd seed".split()) == 1
    assert "--vcd" in capsys.readouterr().err
    with pytest.raises(SystemExit):
        main(f"{KEYGEN} --vcd wave.vcd --device port".split())
    assert "private simulator" in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["seed"]
