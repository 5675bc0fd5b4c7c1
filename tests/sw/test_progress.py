import re
import sys
from types import SimpleNamespace

from litepqc.sw.host import progress as module
from litepqc.sw.host.progress import Progress


def work():
    with Progress() as progress:
        progress.preface = "This takes long."
        progress("building")
        progress("reading the key", 0, 10)
        progress("reading the key", 10, 10)


def test_a_terminal_sees_each_step_and_is_left_clean(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    work()
    output, shown = capsys.readouterr()
    assert output == ""
    assert "building ..." in shown
    assert "reading the key   0%" in shown
    assert shown.startswith("This takes long.\n")
    assert shown.count("\n") == 1
    assert shown.rstrip("\r").rpartition("\r")[2].isspace()


def test_a_log_file_sees_nothing(capsys):
    work()
    assert capsys.readouterr() == ("", "")


def test_a_terminal_sees_what_is_left_and_no_guess_at_the_time(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with Progress() as progress:
        progress.state("Routing", "600 arcs left", 0.4)
        progress.note("seed 1 is done")
        progress.state("Routing", "writing")
    shown = capsys.readouterr().err
    assert re.search(r"\rRouting  40% \|.{15}\| 00:0\d, 600 arcs left *\r", shown)
    assert re.search(r"\rRouting \.\.\. 00:0\d, writing", shown)
    assert [line.rpartition("\r")[2] for line in shown.split("\n")[:-1]] == [
        "litepqc: seed 1 is done"
    ]


def test_a_log_file_sees_what_is_left_once_a_minute(capsys, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(module, "time", clock)
    with Progress() as progress:
        for second in range(150):
            clock.monotonic = lambda now=second: now
            progress.state("Routing", f"{150 - second} arcs left", 0.5)
    lines = capsys.readouterr().err.splitlines()
    assert lines == [f"litepqc: Routing: {arcs} arcs left" for arcs in (90, 30)]
