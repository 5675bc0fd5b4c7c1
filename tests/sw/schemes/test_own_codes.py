"""The cache of each code's F(y)."""

import pytest

from litepqc.cores.mceliece import codes
from litepqc.sw.host.schemes.mceliece import own_codes, parameter_sets

NAME, OTHER = "m=11,t=50,n=2048f", "m=12,t=50,n=2048"


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("LITEPQC_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def find(root, monkeypatch):
    """`find(name)` is the set as a new process finds it, and how many searches that took."""
    candidates, searches = codes._candidates, []
    monkeypatch.setattr(codes, "_candidates", lambda *a: searches.append(a) or candidates(*a))

    def find(name):
        searches.clear()
        codes.first_extension.cache_clear()
        own_codes._extension.cache_clear()
        own_codes.find_set(name)
        return own_codes.find_set(name), len(searches)

    return find


def test_one_search_serves_every_length_and_form(find):
    expected = codes.find_set(NAME), codes.find_set("m=11,t=50,n=999pc")
    assert find(NAME) == (expected[0], 1)
    assert find(NAME) == (expected[0], 0)
    assert find("m=11,t=50,n=999pc") == (expected[1], 0)


@pytest.mark.parametrize("damage", [b"", b"null", b"[1, 2]", b"\xff", b"[[[3, 1, 1]], 0]"])
def test_an_entry_that_cannot_be_read_is_made_again(find, root, damage):
    expected, _ = find(NAME)
    [entry] = root.rglob("*.json")
    entry.write_bytes(damage.ljust(entry.stat().st_size))
    assert [find(NAME), find(NAME)] == [(expected, 1), (expected, 0)]


def test_no_changed_character_gives_another_polynomial(find, root):
    expected, _ = find("m=6,t=4,n=56")
    [entry] = root.rglob("*.json")
    whole = entry.read_bytes()
    for bit in range(0, 8 * len(whole), 8):  # The lowest turns one digit into another.
        entry.write_bytes((int.from_bytes(whole) ^ 1 << bit).to_bytes(len(whole)))
        assert find("m=6,t=4,n=56")[0] == expected


def test_the_entry_of_another_code_is_not_taken(find, root):
    expected, _ = find(NAME)
    [entry] = root.rglob("*.json")
    assert find(OTHER)[0].code.extension != expected.code.extension
    [other] = set(root.rglob("*.json")) - {entry}
    entry.parent.rename(root / "aside")
    other.parent.rename(entry.parent)
    assert find(NAME) == (expected, 1)


def test_a_cache_that_cannot_be_written_only_costs_the_search(find, root):
    root.touch()
    expected = codes.find_set(NAME)
    assert [find(NAME), find(NAME)] == 2 * [(expected, 1)]


def test_a_later_command_does_not_search(root, monkeypatch):
    expected = parameter_sets.parameter_set("m=10,t=21,n=1000")
    codes.first_extension.cache_clear()
    own_codes._extension.cache_clear()
    monkeypatch.setattr(codes, "_candidates", pytest.fail)
    assert parameter_sets.parameter_set(expected.name) == expected
