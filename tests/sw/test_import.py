"""The console's `import` and `fingerprint`, on a toy code."""

from hashlib import shake_256

import pytest

from litepqc.sage_ref.mceliece import kem
from litepqc.sw.host import Device
from tests.sw.lines import PROMPT, Terminal, as_export, exported, toy_set, toy_simulator

OWN, PEER = (kem.keygen(toy_set(), bytes([k] * 32)) for k in range(2))
EXPORTS = {
    "pk": as_export(PEER.public_key, "m7 PUBLIC"),
    "sk": as_export(PEER.secret_key, "m7 SECRET"),
}


@pytest.fixture(scope="module")
def port():
    with toy_simulator() as simulator:
        yield simulator.port


@pytest.fixture
def terminal(port):
    with Terminal(port) as terminal:
        for line in ("zeroize", "params m7"):
            terminal.attach().command(line)
        yield terminal


def paste(terminal, which, text):
    """The answer, less the request to paste and the dots. Nothing may be echoed."""
    echo, request, dots, answer = terminal.type(f"import {which}\r{text}").split("\n", 3)
    assert (echo, request[:5], dots.strip(".")) == (f"import {which}", "Paste", "")
    return answer


def keys(terminal):
    return tuple(exported(terminal.command(f"export {which}")) for which in EXPORTS)


def fingerprint(key):
    return f"fingerprint: {shake_256(key).hexdigest(32)}\n"


def test_the_fingerprint_is_the_hash_of_the_keys_file(terminal):
    assert "there is no key" in terminal.command("fingerprint")
    terminal.command(f"keygen {bytes(32).hex()}")
    assert terminal.command("fingerprint") == fingerprint(OWN.public_key)


@pytest.mark.parametrize("form", ["", "pcf"])
def test_a_peers_key_serves_without_a_secret_key(terminal, form):
    params = toy_set(form)
    pair = kem.keygen(params, bytes(32))
    text = as_export(pair.public_key, f"{params.name} PUBLIC")
    assert paste(terminal, "pk", text) == f"imported: {params.name}\n{fingerprint(pair.public_key)}"
    sent = terminal.fields("encap")
    assert kem.decap(params, pair.secret_key, bytes.fromhex(sent["ct"])).hex() == sent["ss"]
    assert terminal.fields("info")["key"] == "none"
    assert "zeroize it first" in terminal.command("selftest")


def test_a_peers_key_leaves_the_secret_key(terminal):
    terminal.command(f"keygen {bytes(32).hex()}")
    paste(terminal, "pk", EXPORTS["pk"])
    assert keys(terminal) == OWN[:2]


@pytest.mark.parametrize("order", [("pk", "sk"), ("sk", "pk")])
def test_a_saved_pair_comes_back(terminal, order):
    for which in order:
        assert paste(terminal, which, EXPORTS[which]).startswith("imported: m7\n")
    assert keys(terminal) == PEER[:2]
    sent = terminal.fields("encap")
    assert terminal.fields(f"decap {sent['ct']}")["ss"] == sent["ss"]


def test_a_public_key_goes_with_the_secret_key_that_made_it(terminal):
    terminal.command(f"keygen {bytes(32).hex()}")
    paste(terminal, "sk", EXPORTS["sk"])
    assert keys(terminal) == PEER[:2]


COPIES = {
    "CR": lambda text: text.replace("\n", "\r"),
    "CR LF": lambda text: text.replace("\n", "\r\n"),
    "double spacing": lambda text: text.replace("\n", "\n\n")[:-1],
    "margins": lambda text: "  " + text.replace("\n", " \t\n  ")[:-2],
    "its command": lambda text: f"\ufeff{PROMPT}export pk\n{text}",
    "other line ends": lambda text: text[:70] + "\n" + text[70:120].replace("\n", "") + text[120:],
}


@pytest.mark.parametrize("which", EXPORTS)
@pytest.mark.parametrize("copy", COPIES)
def test_an_export_may_be_copied_in_many_ways(terminal, which, copy):
    assert paste(terminal, which, COPIES[copy](EXPORTS[which])).startswith("imported")
    assert terminal.command("fingerprint") == fingerprint(PEER.public_key)


def without_line(index):
    def damage(text):
        lines = text.splitlines(keepends=True)
        del lines[index]
        return "".join(lines)

    return damage


DAMAGE = {
    "a wrong digit": (lambda text: text[:50] + "AB"[text[50] == "A"] + text[51:], "damaged"),
    "a lost digit": (lambda text: text[:50] + text[51:], "damaged"),
    "a dash": (lambda text: text[:50] + "-" + text[51:], "damaged"),
    "a lost line": (without_line(2), "damaged"),
    "no first line": (without_line(0), "damaged"),
    "no END line": (without_line(-3), "damaged"),
    "a line too many": (lambda text: text.replace("-\n", "-\n" + 64 * "A" + "\n", 1), "damaged"),
    "a wrong checksum": (lambda text: text.replace("crc32: ", "crc32: 0"), "damaged"),
    "another set": (lambda text: text.replace("m7 ", "m8 "), "another set"),
    "the other half": (lambda text: EXPORTS["sk" if "PUBLIC" in text else "pk"], "another kind"),
    "Ctrl-C in the middle": (lambda text: text[:200] + "\x03", "cancelled"),
    "no checksum": (lambda text: without_line(-1)(text) + "\x03", "cancelled"),
}


@pytest.mark.parametrize("which", EXPORTS)
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_bad_paste_changes_nothing(terminal, which, damage):
    change, cause = DAMAGE[damage]
    terminal.command(f"keygen {bytes(32).hex()}")
    answer = paste(terminal, which, change(EXPORTS[which]))
    assert answer.startswith("error: ")
    assert cause in answer
    assert keys(terminal) == OWN[:2]


def test_a_locked_key_is_not_replaced(terminal):
    terminal.command(f"keygen {bytes(32).hex()}")
    terminal.command("lock")
    assert "is locked" in paste(terminal, "sk", EXPORTS["sk"].replace("m7 ", "m7pc "))
    sent = terminal.fields("encap")
    assert kem.decap(toy_set(), OWN.secret_key, bytes.fromhex(sent["ct"])).hex() == sent["ss"]
    assert terminal.fields(f"decap {sent['ct']}")["ss"] == sent["ss"]


def test_a_host_may_take_the_line_from_a_paste_and_its_kept_key_stays(port):
    with Terminal(port) as terminal:
        terminal.attach().command("zeroize")
        terminal.port.write(b"import sk\r" + EXPORTS["sk"][:100].encode())
    with Device(port) as device:
        device.keygen_kept(toy_set(), bytes(32))
    with Terminal(port) as terminal:
        assert "zeroize it first" in paste(terminal.attach(), "sk", EXPORTS["sk"])
        assert keys(terminal) == OWN[:2]
