import sys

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
