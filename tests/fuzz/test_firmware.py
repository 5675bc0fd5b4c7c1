"""The firmware's console and frame parsers, on this computer and under its sanitizers."""

import base64
import random
import re
import shutil
import subprocess
from array import array
from dataclasses import replace
from pathlib import Path

import pytest

from litepqc.cores.build import Build
from litepqc.cores.frodo.params import TOY_SETS
from litepqc.cores.frodo.profiles import SMALL
from litepqc.cores.xmss import params as xmss_params
from litepqc.cores.xmss import profiles as xmss_profiles
from litepqc.soc.link import FrameKind
from litepqc.soc.sim import verilator
from litepqc.soc.sim.simulator import Simulator
from litepqc.soc.toolchain import firmware, tools
from litepqc.soc.toolchain.cache import cached, silent
from litepqc.soc.toolchain.tables import tables
from litepqc.sw.host.wire.frames import Decoder, Frame
from tests import toys
from tests.sw.lines import toy_set
from tests.trust import defects

HERE = Path(__file__).parent
PAUSE = 0x100
WORDS = "help info params entropy keygen export import fingerprint"
WORDS += " encap decap sign verify index 3 lock zeroize pk sk m7 m7pcf 0x"
FRODO = TOY_SETS["FrodoKEM-32-SHAKE"]
MASKED = Build(FRODO, replace(SMALL, masked=True))
XMSS = xmss_params.TOY_SETS["XMSSMT-SHA2_4/2_256"]
KEYS = ("\r", "\n", "\r\n", "\b", "\x7f", "\x03", "\x15", "\x1b", "\x1b[1;5A", "\x1bO", "\t", ":")
SIZES = (0, 1, 3, 4, 5, 31, 32, 37, 383, 384, 416, 420, 767, 768, 2047, 2048, 2049)
OFFSETS = (*SIZES, 14336, 14340, 16380, 16384, 32764, 32768, 2**31, 2**32 - 2048, 2**32 - 4)
_FLAGS = (
    *("-O1", "-g", "-w", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"),
    "-Dinterrupt=unused",
)


def program(beside):
    source = firmware.package_folder("litepqc.sw") / "firmware"
    soc = Simulator([Build(toy_set(), toys.PROFILES["wide"]), *beside])
    generated, chain = soc.sources() / "generated", verilator.toolchain(silent)
    units = [
        path for path in source.rglob("*.c") if not re.search("serial|sdram|ddr3|api", path.stem)
    ]
    texts = tables(generated.parent, source)

    def build(folder):
        firmware.write_tables(texts, folder)
        shutil.copytree(generated, folder / "generated")
        regions = folder / "generated" / "mem.h"
        ours = r"extern uint32_t \1_WORDS[];\n#define \1_BASE ((uintptr_t)\1_WORDS)"
        regions.write_text(re.sub(r"#define (\w*BUFFERS)_BASE .*", ours, regions.read_text()))
        includes = [f"-I{path}" for path in (HERE, folder, source, source / "platform")]
        in_c = [word for unit in (*units, HERE / "board.c") for word in ("-x", "c", unit)]
        command = [chain.compiler, *_FLAGS, *includes, *in_c, "-o", "firmware"]
        tools.run("The C compiler", command, folder, chain.environment)

    files = [*sorted(source.rglob("*.[ch]")), *sorted(HERE.rglob("*.[ch]"))]
    files += sorted(generated.glob("*.h"))
    return cached("fuzz", [chain, _FLAGS, texts, *files], build) / "firmware"


def typing(rng):
    def piece():
        digits = rng.randbytes(rng.choice(SIZES[:14])).hex() + "f" * (rng.random() < 0.1)
        return rng.choice([rng.choice(WORDS.split()), rng.choice(KEYS), digits, digits])

    for _ in range(rng.randrange(1, 8)):
        words = [rng.choice(WORDS.split()), *(piece() for _ in range(rng.randrange(3)))]
        if rng.random() < 0.2:
            words = [rng.choice(("keygen", "export pk", "export sk", "encap", "zeroize"))]
        elif rng.random() < 0.1:
            words = ["params", rng.choice(("m7", FRODO.name, f"e{FRODO.name}", XMSS.name))]
        yield from " ".join(words).encode() + b"\r"


def pasting(rng):
    """An export of about the right size. The board's checksum is the number of rows."""
    code = toy_set().code
    command, label, size, rows = rng.choice(
        [
            ("import pk", "m7 PUBLIC KEY", code.public_key_bytes, code.mt),
            ("import sk", "m7 SECRET KEY", code.secret_key_bytes, 1),
            ("import pk", f"{FRODO.name} PUBLIC KEY", FRODO.public_key_bytes, 1),
            ("import sk", f"{FRODO.name} SECRET KEY", FRODO.secret_key_bytes, 1),
            ("decap", f"{FRODO.name} CIPHERTEXT", FRODO.ciphertext_bytes, 1),
            ("import pk", f"{XMSS.name} PUBLIC KEY", XMSS.public_key_bytes, 1),
            ("verify 00", f"{XMSS.name} SIGNATURE", XMSS.signature_bytes, 1),
        ]
    )
    body = base64.encodebytes(rng.randbytes(size + rng.choice((0, 0, -3, 3, 3000)))).decode()
    lines = (
        command,
        f"-----BEGIN {label}-----",
        body,
        "-----END",
        f"crc32: {rows:08x}",
    )
    yield from "\r".join((*lines, "")).encode()


def requests(rng):
    """A session whose frames are mostly intact, with fields that lie at and beyond the limits."""
    session, runs = rng.randrange(3), 0
    yield from Frame(FrameKind.OPEN, rng.choice((0, 0, 1, 1, 2, 255)), session=session).encode()
    for _ in range(rng.randrange(12)):
        kind = rng.choice(
            [*FrameKind, *[FrameKind.WRITE, FrameKind.READ, FrameKind.RUN] * 6, rng.randrange(256)]
        )
        target = rng.randrange(256 if kind == FrameKind.RUN else 4)
        length, offset = rng.choice((*SIZES, 2**16 - 1)), rng.choice((0, rng.choice(OFFSETS)))
        if kind == FrameKind.RUN:
            runs += rng.random() < 0.9
            length, offset = rng.choice((0, 0, length)), runs
        payload = rng.randbytes(min(length, 3000) * (kind == FrameKind.WRITE))
        yield from Frame(kind, target, length, session, 0, offset, payload).encode()


def traffic(rng, cases):
    for _ in range(cases):
        tokens = list(rng.choices((typing, requests, pasting), (4, 4, 1))[0](rng))
        for _ in range(rng.choice((0, 0, 1, 5))):
            at = rng.randrange(len(tokens))
            tokens[at : at + rng.randrange(3)] = [rng.choice((PAUSE, 0xFF, rng.randrange(256)))]
        yield from tokens
        yield from (PAUSE, *b"\r", PAUSE) * (rng.random() < 0.8)


def fuzz(cases, seed, beside=()):
    return answer(traffic(random.Random(seed), cases), beside)


def answer(tokens, beside=()):
    """What the firmware sent. It must stay in its buffers, and at the end serve a host."""
    tokens = [*tokens, PAUSE, PAUSE, *Frame(FrameKind.OPEN, session=7, tag=99).encode(), PAUSE]
    run = subprocess.run(
        [program(beside)], input=array("H", tokens).tobytes(), capture_output=True, timeout=600
    )
    assert run.returncode == 0, run.stderr.decode()
    decoder = Decoder()
    decoder.feed(run.stdout[-500:])
    *_, last = iter(decoder.take, None)
    assert (last.kind, last.tag) == (FrameKind.DONE, 99)
    return run.stdout


@pytest.mark.parametrize("cases", [2000, pytest.param(50_000, marks=pytest.mark.slow)])
def test_no_traffic_does_harm(cases):
    sent = fuzz(cases, seed=cases)
    for sign in ("too long", "hex digits", "BEGIN m7", "ss: ", "mixed in", "unknown command"):
        assert sign.encode() in sent
    for sign in ("imported: m7", "fingerprint: ", "paste is damaged", "another kind of key"):
        assert sign.encode() in sent
    for kind in (FrameKind.DONE, FrameKind.BUSY, FrameKind.NO_SESSION, FrameKind.REFUSED):
        assert b"\xff\x96" + bytes([kind]) in sent


@pytest.mark.parametrize("cases", [3000, pytest.param(50_000, marks=pytest.mark.slow)])
def test_nor_does_it_to_the_firmware_for_both_schemes(cases):
    sent = fuzz(cases, seed=cases, beside=(MASKED,))
    for sign in ("BEGIN m7", f"BEGIN {FRODO.name} CIPHERTEXT", f"imported: {FRODO.name}"):
        assert sign.encode() in sent
    for sign in ("no ciphertext of the set", "type decap alone", f"\ncode={FRODO.name}"):
        assert sign.encode() in sent


@pytest.mark.parametrize("cases", [3000, pytest.param(50_000, marks=pytest.mark.slow)])
def test_nor_to_that_with_a_signer(cases):
    sent = fuzz(cases, seed=cases, beside=(Build(XMSS, xmss_profiles.SMALL),))
    for sign in (f"BEGIN {XMSS.name} SIGNATURE", f"imported: {XMSS.name}", "next index: "):
        assert sign.encode() in sent
    for sign in ("the signature is valid", f"\ncode={XMSS.name}"):
        assert sign.encode() in sent


def test_a_paste_is_not_read_beyond_the_end_of_a_full_line():
    assert b"cancelled" in answer(b"import pk\r" + b"-----BEGIN".rjust(767) + b"\r\3")


@pytest.mark.parametrize("defect", ["a line without a limit", "a block without a limit"])
def test_a_missing_limit_is_found(defect):
    with (
        defects.in_firmware(defect),
        pytest.raises(AssertionError, match=r"Sanitizer|runtime err|OUTPUT"),
    ):
        fuzz(2000, seed=2000)
