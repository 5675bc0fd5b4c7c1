import base64
import random
import re
import tracemalloc

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.file_kinds import FileKind, Form
from litepqc.sw.host.keyfiles.formats import Encoder, decode
from tests.sw.lines import exported
from tests.sw.samples import (
    CT,
    NAME,
    OTHER_SK,
    PK,
    RANDOM,
    SEED,
    SK,
    armoured,
    certificate,
    export,
    private_key_info,
    wrapped,
)

PEM = Encoder("pem", PARAMETER_SETS[NAME]).secret_key(SK).decode()
LOG = f"litepqc> keygen\ncycles: 1\n{export(SK)}litepqc> encap\nct: {CT.hex()}\nss: {SEED.hex()}\n"
LINES = export(SK).splitlines(keepends=True)
INTERRUPTED = "".join(LINES[:9]) + "error: the export was interrupted\n"
FLIPPED = "".join([*LINES[:9], LINES[9].swapcase(), *LINES[10:]])


def c_array(data):
    body = wrapped(", ".join(f"{byte:#04x}" for byte in data), 72)
    return f"unsigned char ct[] = {{\n{body}}};\nunsigned int ct_len = {len(data)};\n"


def dump(data, offset, group):
    starts = range(0, len(data), 16)
    return "".join(f"{offset.format(k)}{data[k : k + 16].hex(' ', group)}\n" for k in starts)


SPELLINGS = {
    "hex": bytes.hex,
    "upper hex in lines": lambda data: wrapped(data.hex().upper(), 75),
    "spaced hex": lambda data: wrapped(data.hex(" "), 48),
    "hex with colons": lambda data: data.hex(":"),
    "hex with dashes": lambda data: data.hex("-").upper(),
    "a C array": c_array,
    "a list": lambda data: f"sk = [{', '.join(f'{byte:#04x}' for byte in data)}]\n",
    "hex in quotes": lambda data: f"'{data.hex()}'\n",
    "base64 in quotes": lambda data: f'"{base64.b64encode(data).decode()}",',
    "0x": lambda data: f"0x{data.hex()}\n",
    "0x for each byte": lambda data: ", ".join(f"{byte:#04x}" for byte in data),
    "base64": lambda data: base64.encodebytes(data).decode(),
    "base64 for URLs": lambda data: base64.urlsafe_b64encode(data).decode().rstrip("="),
}
SAVINGS = {
    "plain": str.encode,
    "CRLF and a mark": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR CR LF": lambda text: text.replace("\n", "\r\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "colours": lambda text: re.sub("(.+)", "\x1b]0;x\a\x1b[1;32m\\1\x1b(B\x1b[m", text).encode(),
    "times": lambda text: re.sub("(.+)", r"[2026-12-01 10:00:00.123] \1", text).encode(),
    "quoted": lambda text: re.sub("(.+)", r"> \1 ", text).encode(),
    "indented": lambda text: re.sub("(.+)", r"\t\1", text).encode(),
}


def secret_key(text):
    return decode(text.encode(), FileKind.SECRET_KEY).data


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
def test_every_spelling_is_read_however_it_was_saved(spell):
    samples = {
        FileKind.SECRET_KEY: SK,
        FileKind.CIPHERTEXT: CT,
        FileKind.SEED: SEED,
        FileKind.RANDOM: RANDOM,
    }
    for kind, data in samples.items():
        for name, save in SAVINGS.items():
            assert decode(save(spell(data)), kind).data == data, (kind, name)


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_logs_and_pem_are_read_however_they_were_saved(save):
    for text in (LOG, PEM):
        found = decode(save(text), FileKind.SECRET_KEY)
        assert (found.data, found.params.name) == (SK, NAME)
    assert decode(save(LOG), FileKind.CIPHERTEXT).data == CT


def test_the_sample_has_the_form_to_which_the_firmware_is_held():
    assert exported(export(SK)) == SK


def test_a_log_may_hold_line_noise_and_both_keys():
    log = RANDOM * 9 + (LOG + export(PK, "PUBLIC")).encode() + RANDOM
    assert decode(log, FileKind.PUBLIC_KEY).data == PK
    assert decode(log, FileKind.SECRET_KEY).data == SK


def test_a_known_answer_record_gives_each_of_its_fields():
    record = f"count = 0\nsk = {SK.hex().upper()}\nct = {wrapped(CT.hex())}ss = {SEED.hex()}\n"
    assert secret_key(record) == SK
    assert decode(record.encode(), FileKind.CIPHERTEXT).data == CT


@pytest.mark.parametrize("start", [b"\xff\xfe", b"\xef\xbb\xbf", b"0x", b"\x30\x82", b"\r\n\x1b["])
def test_raw_bytes_stay_raw_whatever_they_begin_and_end_with(start):
    for kind, data in {
        FileKind.CIPHERTEXT: CT,
        FileKind.SEED: SEED,
        FileKind.RANDOM: RANDOM,
    }.items():
        raw = start + data[len(start) : -1] + b"\n"
        assert decode(raw, kind).data == raw


@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
def test_a_line_end_after_raw_bytes_is_dropped(end):
    for kind, data in {
        FileKind.CIPHERTEXT: CT,
        FileKind.SEED: SEED,
        FileKind.SECRET_KEY: SK,
    }.items():
        assert decode(data + end, kind).data == data


@pytest.mark.parametrize(
    "seed", [bytes(32), b"\n" * 32, b"Thirty-two bytes, typed by hand.", b"0123456789abcdef" * 2]
)
def test_any_32_bytes_are_a_seed(seed):
    assert decode(seed, FileKind.SEED).data == seed


def test_half_a_seed_in_hex_is_not_raw_bytes_with_a_line_end():
    assert decode(f"{SEED[:16].hex()}\n".encode(), FileKind.SEED).data == SEED[:16]


@settings(max_examples=300)
@given(
    st.binary(min_size=1, max_size=95) | st.text("Aa0 \n", min_size=1, max_size=95).map(str.encode)
)
def test_a_toy_code_is_read_in_every_form_whatever_its_bytes(data):
    # Hypothesis finds these in the source, and chance never would.
    assume(b"-----BEGIN " not in data and b"litepqc XMSS key" not in data)
    for spelled in (data, data.hex().encode(), base64.b64encode(data)):
        assert decode(spelled, FileKind.CIPHERTEXT, {len(data)}).data == data


def test_a_key_with_rows_of_seven_bits_is_raw():
    rng = random.Random(0)
    for size in [70, 98, 119] * 1000:
        key = bytes(byte % 128 for byte in rng.randbytes(size))
        assert decode(key, FileKind.PUBLIC_KEY, {size}).data == key


def test_the_size_tells_how_a_sparse_error_vector_is_written():
    for error in (bytes([0, 0, 1] * 100), bytes([0, 0, 0x34] * 100), bytes([0xAA] * 300)):
        for spelled in (error, error.hex().upper().encode(), base64.b64encode(error)):
            assert decode(spelled, FileKind.ERROR, {len(error)}).data == error


def test_a_raw_key_may_have_its_set_in_a_label_of_pem():
    found = decode(armoured(f"{NAME.upper()} PRIVATE KEY", SK).encode(), FileKind.SECRET_KEY)
    assert (found.data, found.params.name) == (SK, NAME)


LARGE = random.Random(1).randbytes(2**20)


@pytest.mark.parametrize("name", ["hex", "spaced hex", "hex with dashes", "base64"])
def test_reading_takes_a_few_times_the_size_of_the_file(name):
    data = SPELLINGS[name](LARGE).encode()
    tracemalloc.start()
    try:
        found = decode(data, FileKind.RANDOM)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert found.data == LARGE
    assert peak < 4 * len(data)


@pytest.mark.parametrize("digits", [96, 128], ids=["a raw size", "a size in base64"])
def test_hex_that_was_cut_short_is_still_hex(digits):
    found = decode(CT.hex()[:digits].encode(), FileKind.CIPHERTEXT)
    assert (found.form, found.data) == (Form.HEX, CT[: digits // 2])


def test_padding_tells_base64_that_looks_like_hex():
    assert decode(base64.b64encode(bytes(32)), FileKind.SEED).data == bytes(32)


@pytest.mark.parametrize(
    "log",
    [export(SK) * 2, INTERRUPTED + export(SK), export(SK) + FLIPPED, "".join(LINES[1:-2])],
    ids=["twice", "interrupted first", "damaged later", "without its checksum"],
)
def test_one_whole_copy_of_a_key_is_enough(log):
    assert secret_key(log) == SK


REFUSALS = {
    FileKind.SECRET_KEY: [
        (INTERRUPTED, "the export at line 2 is truncated: it has no END line"),
        ("".join(LINES[9:]), "is truncated: it has no BEGIN line"),
        (FLIPPED, "the export at line 2 is damaged: it does not match its crc32"),
        (export(SK)[:-4], "does not match its crc32"),
        ("".join(LINES[:9] + LINES[10:]), "is damaged: it has 6444 bytes; expected 6492"),
        ("".join([*LINES[:9], "!", *LINES[9:]]), "is damaged: line 10 has a character"),
        (export(SK, name="mceliece1"), "names no known parameter set"),
        (export(SK, "PUBLIC"), "holds a public key; expected a secret key"),
        (export(SK) + export(OTHER_SK), "2 different secret keys, .* at line 2 and .* 143"),
        (export(SK) + export(SK, name="mceliece348864"), "2 sets for one key"),
        (export(OTHER_SK) + INTERRUPTED, "truncated.*the export at line 2 may be another key"),
        (FLIPPED + export(OTHER_SK), "damaged.*may be another key"),
        (PEM[:-40], "the PEM at line 1 is truncated"),
        (SK.hex()[:-1], "the number of hex digits, 12983, is odd"),
    ],
    FileKind.CIPHERTEXT: [
        (f"{LOG}ct: {CT[::-1].hex()}\n", "2 different ciphertexts, at lines 145 and 147"),
        (f"\nct: {CT.hex()}?\n", "line 2 has a character that is not a hex digit"),
        (PEM, "holds a secret key; expected a ciphertext"),
        ("error: no such file".ljust(96, "."), "is text, but no ciphertext in a known form"),
        (dump(CT, "{:08x}: ", 2), "is a hex dump; drop its offsets"),
        (dump(CT, "{:07o} ", 1), "as `xxd -p` does"),
        (c_array(CT) + c_array(CT[::-1]), "no ciphertext in a known form"),
        (f"{list(CT)}", "is text, but no ciphertext"),
        ("-----END A-----\n" * 40000, "more than 32768 BEGIN and END lines"),
    ],
    FileKind.RANDOM: [
        (wrapped(RANDOM.hex()).replace("0", "O", 1), "line 1 has a character that is not a hex"),
        ("é" + RANDOM.hex(), "not a hex digit"),
        (f"00000000: {RANDOM.hex(' ', 2)}", "is ambiguous: as hex"),
        ("Draw\n" + base64.encodebytes(RANDOM).decode(), "is ambiguous: as base64"),
        (dump(RANDOM, "{:04x}: ", 2), "is a hex dump"),
        (f"40000000: {RANDOM.hex(' ', 4)}", "is ambiguous"),
        (f"00: {RANDOM.hex(' ')}", "is ambiguous"),
        (f":10000000{RANDOM[:16].hex()}00\n" * 16, "is ambiguous"),
        ("".join(f"{byte:08b}" for byte in RANDOM), "is ambiguous"),
        (RANDOM.hex("_"), "is ambiguous"),
        (RANDOM.hex("/"), "write it as"),
        (" ".join(f"{byte:03}" for byte in RANDOM), "it is uneven"),
        (" ".join(f"0x{word}" for word in RANDOM.hex(" ", 2).split()), "line 1 has a character"),
        (base64.b32encode(RANDOM).decode(), "as base64, it is uneven"),
    ],
}


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [pytest.param(kind, *case, id=case[1]) for kind, cases in REFUSALS.items() for case in cases],
)
def test_what_is_wrong_is_named(kind, text, message):
    with pytest.raises(InputError, match=message):
        decode(text.encode(), kind)


def attempt(data, kind):
    """Only an `InputError` may come out, as one line that quotes none of the secret."""
    try:
        return decode(data, kind)
    except InputError as error:
        message = str(error)
    assert message.isprintable()
    for word in re.findall(r"[\w+/]{8,}", message):
        assert word not in SK.hex() + base64.b64encode(SK).decode()
    return None


SCRAPS = st.binary(max_size=4) | st.sampled_from(
    [b"\n", b"=", b"-----", b"\x1b[", b"\x1b]", b"\xff\xfe", b"0x", b"sk: ", b"crc32:"]
    + [line.encode() for line in (LINES[1], *LINES[-3:], *PEM.splitlines()[::137])]
)


@st.composite
def damaged(draw, data, most=3):
    """`data` with scraps put in place of some spans, often near an end."""
    for _ in range(draw(st.integers(1, most))):
        size = len(data)
        at = draw(st.integers(0, 90) | st.integers(size - 90, size) | st.integers(0, size))
        data = data[:at] + draw(SCRAPS) + data[at + draw(st.sampled_from([0, 1, 4, 65, size])) :]
    return data


DER = private_key_info("1.3.6.1.4.1.22554.5.1.2", SK)
FILES = [DER, certificate("1.3.6.1.4.1.22554.5.1.2", SK)]
FILES += [text.encode() for text in (LOG, PEM, SK.hex(), SPELLINGS["base64"](SK))]


@settings(max_examples=300)
@given(st.one_of(*map(damaged, FILES), st.lists(SCRAPS).map(b"".join)), st.sampled_from(FileKind))
def test_no_input_gives_another_error(data, kind):
    attempt(data, kind)


@settings(max_examples=200)
@given(damaged(export(SK).encode(), most=1))
def test_a_damaged_export_never_gives_another_key(data):
    found = attempt(data, FileKind.SECRET_KEY)
    assert found is None or found.data == SK or len(found.data) != len(SK)
