from dataclasses import replace
from pathlib import Path

import pytest

from litepqc.cores.frodo import profiles as frodo
from litepqc.cores.mceliece.profiles import FAST, PROFILES, SMALL
from litepqc.cores.mceliece.scheme import MCELIECE
from litepqc.soc.fpga.routed import routed_builds
from litepqc.soc.profile_names import labelled
from litepqc.sw.host.cli import main
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.profiles import as_toml, find_profile, setting
from litepqc.sw.host.schemes import find_set

FRODO = find_set("FrodoKEM-976-AES")


@pytest.fixture
def load(tmp_path):
    def load(content, name="mine.toml", params=None):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return find_profile(str(path), params)

    return load


def test_names_need_no_file():
    assert all(find_profile(name) is profile for name, profile in PROFILES.items())


def test_a_file_changes_only_what_it_sets(load):
    found = load('base = "small"\nstrip = 256\nserial_keccak = false\n')
    assert found == replace(SMALL, name=found.name, strip=256, serial_keccak=False)


def test_the_base_is_fast_unless_given(load):
    found = load(b"\xef\xbb\xbf# From Notepad\r\npanel = 16\r\n")
    assert found == replace(FAST, name=found.name, panel=16)


def test_the_name_tells_settings_apart_and_is_safe_in_source_code(load):
    one, other = load("panel = 16", "fast.toml"), load("panel = 8", "fast.toml")
    assert len({one.name, other.name, "fast"}) == 3
    assert load('name = "a\\" b/../é"').name.rpartition("-")[0] == "a-b"


def test_the_wide_profile_keeps_its_records_off_chip():
    wide = find_profile(Path(__file__).parents[2] / "profiles" / "wide.toml")
    assert (wide.strip, wide.records_on_chip) == (1024, False)


def test_a_file_may_ask_for_a_port_that_is_wider_than_its_strip(load):
    row = find_profile(Path(__file__).parents[2] / "profiles" / "row.toml")
    assert row == replace(FAST, name=row.name, port_width=8192)
    assert load("port_width = 16384").port_width == 16384


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "sets nothing"),
        ("strip 512", "is not TOML"),
        ("strip = 512".encode("utf-16"), "is not UTF-8"),
        ("stripe = 512", r"unknown key 'stripe' \(did you mean strip\?\)"),
        ('strip = "512"', "strip must be a whole number, not '512'"),
        ("strip = true", "strip must be a whole number"),
        ("key_buffer = 1", "key_buffer must be true or false"),
        ("fft_lanes = 500", "fft_lanes must be a power of two"),
        ("strip = 640", r"port_width is 512: set it to a divisor of strip \(640\)"),
        ("strip = 128", r"port_width is 512: set it to a divisor of strip \(128\)"),
        ("strip = 0", "strip must be from 1 to 8192"),
        ("strip = 1048576", "from 1 to 8192"),
        ("port_width = 32768", "from 1 to 16384"),
        ('base = "tiny"', "base must be one of fast, balanced, small, hardened, not 'tiny'"),
        pytest.param("#" * 70_000, "has more than 65536 bytes", id="huge"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(load, content, cause):
    with pytest.raises(InputError, match=f"mine.toml: .*{cause}"):
        load(content)


def test_what_is_no_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="unknown profile 'fats', and no such file"):
        find_profile("fats")
    with pytest.raises(InputError, match="is not a regular file"):
        find_profile(tmp_path)


@pytest.mark.parametrize(
    "line", ["panel = 64", "port_width = 8", "column_lanes = 1024", "column_lanes = 48"]
)
def test_settings_that_the_cores_refuse_give_one_line(line, tmp_path, capfd):
    (tmp_path / "bad.toml").write_text(line)
    assert main(["kat", "--params", "mceliece348864", "--profile", str(tmp_path / "bad.toml")]) == 1
    (error,) = capfd.readouterr().err.splitlines()
    assert "the cores refuse profile bad-" in error


def test_a_scheme_needs_no_profile_called_fast(load, monkeypatch):
    monkeypatch.setattr(MCELIECE, "profiles", {"only": SMALL})
    assert find_profile(None) is SMALL
    assert load("sort_stages = 2").strip == SMALL.strip != FAST.strip


def test_a_profile_is_one_of_the_sets_scheme(load):
    assert find_profile("small", FRODO) is frodo.SMALL
    assert find_profile("small", find_set("mceliece348864")) is SMALL
    found = load('base = "small"\naes_rounds = 5\nmasked = true', params=FRODO)
    assert found == replace(frodo.SMALL, name=found.name, aes_rounds=5, masked=True)
    assert load(as_toml(found), params=FRODO) == found
    assert (setting("aes_rounds", "10", FRODO), setting("masked", "True", FRODO)) == (10, True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("aes_rounds = 4", "aes_rounds must be 1, 2, 5 or 10, not 4"),
        ("port_width = 1024", "port_width must be 16, .* or 512, not 1024"),
        ("multipliers = 32", "with keccak_cores=4, multipliers must be 128, not 32"),
        ("strip = 512", r"unknown key 'strip' \(that is a setting of Classic McEliece\)"),
    ],
)
def test_a_bad_file_for_frodokem_is_refused_with_the_cause(load, content, cause):
    with pytest.raises(InputError, match=f"mine.toml: {cause}"):
        load(content, params=FRODO)


def test_a_label_stays_as_it_was_routed_and_tells_each_defence_apart():
    [engine] = routed_builds()[0].engines
    settings = {}, {"masked": True}, {"redundant": True}, {"masked": True, "redundant": True}
    names = [labelled(replace(engine.profile, **each), "best").name for each in settings]
    assert names[0] == engine.profile.name
    assert len(set(names)) == len(settings)
