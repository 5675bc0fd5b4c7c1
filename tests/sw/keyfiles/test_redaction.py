"""What reaches a log. tests/sw/cli/test_cli_console.py has the same with the firmware."""

import base64
import io
import random
import re

import pytest

from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.keyfiles.formats import decode
from litepqc.sw.host.keyfiles.redaction import TITLE, Redactor
from tests.sw.lines import PROMPT, as_export
from tests.sw.samples import CT, NAME, PK, RANDOM, SEED, SK, export

SHORT_PK, SHORT_SK, SS = PK[:200], SK[:200], RANDOM[:32]
ENCAP = f"{PROMPT}encap\nct: {CT.hex()}\nss: {SS.hex()}\ncycles: 5\nattempts: 1\n"
SESSION = (
    f"{PROMPT}keygen {SEED.hex()}\ncycles: 9\nattempts: 1\n"
    f"{export(SHORT_PK, 'PUBLIC')}{export(SHORT_SK)}{ENCAP}{PROMPT}"
)


def record(shown, step=2**30):
    """The log, and the notices, if `step` bytes come at a time."""
    data, log = shown.replace("\n", "\r\n").encode(), io.BytesIO()
    redactor = Redactor(log)
    pieces = (data[start : start + step] for start in range(0, len(data), step))
    notices = [notice for piece in pieces for notice in redactor.record(piece)]
    redactor.close()
    return log.getvalue().decode().removeprefix(f"{TITLE}\n"), notices


@pytest.mark.parametrize("step", [1, 2, 7, 64, 9999])
def test_marks_take_the_secrets_places_however_the_reads_are_split(step):
    log, [notice] = record(SESSION, step)
    assert log == (
        f"{PROMPT}keygen [left out]\ncycles: 9\nattempts: 1\n{export(SHORT_PK, 'PUBLIC')}"
        f"{PROMPT}export sk\n[left out: a secret key]\n"
        f"{ENCAP.replace(SS.hex(), '[left out]')}{PROMPT}\n"
    )
    assert "did NOT get this secret key" in notice


@pytest.mark.parametrize("prompt", [PROMPT, ""], ids=["after a prompt", "as the log begins"])
@pytest.mark.parametrize(
    ("typed", "logged"),
    [
        ("keygen {}", "keygen [left out]"),
        ("  KEYGEN   0x{}", "KEYGEN [left out]"),
        ("entropy  {}", "entropy [left out]"),
        ("keygem\b \bn {}", "keygen [left out]"),
        ("sign " + "\b \b" * 5 + "entropy {}", "entropy [left out]"),
        ("keygen {}^C", "keygen [left out]^C"),
        ("kegyen {}", "[left out]"),
        ("keygen{}", "[left out]"),
        ("{}", "[left out]"),
        *((f"{word} {{}}", f"{word} [left out]") for word in ("decap", "params", "index", "info")),
        ("export pk {}", "export [left out]"),
        ("error: {}", "[left out]"),
    ],
)
def test_a_seed_is_left_out_however_it_is_typed(prompt, typed, logged):
    for seed in (SEED.hex(), SEED.hex(" ").upper(), SEED.hex(":"), base64.b64encode(SEED).decode()):
        for end in ("\n", ""):
            assert record(prompt + typed.format(seed) + end, 3)[0] == f"{prompt}{logged}\n"


def test_a_seed_that_was_erased_again_is_left_out():
    typed = f"keygen {SEED.hex()}"
    assert record(PROMPT + typed + "\b \b" * len(typed) + "info\n")[0] == f"{PROMPT}info\n"


def test_no_lost_run_of_bytes_lets_a_secret_through():
    """Twenty characters in a row count as a leak. A loss may join fewer to a line of words."""
    secrets = SEED.hex(), SS.hex(), base64.b64encode(SHORT_SK).decode()
    parts = {text[start : start + 20] for text in secrets for start in range(len(text) - 19)}
    rng = random.Random(0)
    for _ in range(3000):
        start, stop = sorted(rng.choices(range(len(SESSION) + 1), k=2))
        log = record(SESSION[:start] + SESSION[stop:])[0].replace("\n", "")
        assert not any(part in log for part in parts), (start, stop)


@pytest.mark.parametrize("lost", ["-----BEGIN.*", "-----END.*", "crc32.*"])
def test_the_user_is_told_of_a_secret_key_even_if_one_of_its_lines_is_lost(lost):
    [notice] = record(re.sub(f"{lost}\n", "", export(SK)) + PROMPT)[1]
    assert "did NOT get this secret key" in notice


def read(shown, kind):
    return decode(f"{TITLE}\n{record(shown)[0]}".encode(), kind).data


def test_a_key_that_was_not_whole_is_reported_and_may_be_exported_again():
    whole = export(PK, "PUBLIC")
    broken = whole[:999] + "\nerror: the export was interrupted\n"
    assert record(broken)[1] == ["the log did not get this public key, since it was not whole."]
    with pytest.raises(InputError, match="has left out a public key, which was not whole"):
        read(broken, FileKind.PUBLIC_KEY)
    assert read(broken + whole, FileKind.PUBLIC_KEY) == PK


def test_an_earlier_ciphertext_is_not_taken_for_one_that_was_not_whole():
    assert read(ENCAP, FileKind.CIPHERTEXT) == CT
    whole = as_export(CT, NAME, " CIPHERTEXT")
    for shown in (ENCAP + ENCAP.replace("\nss: ", ""), whole + whole[:99]):
        with pytest.raises(InputError, match="has left out a ciphertext"):
            read(shown, FileKind.CIPHERTEXT)


@pytest.mark.parametrize(
    "shown", [export(SK), export(PK, "PUBLIC"), PROMPT], ids=["sk", "pk", "none"]
)
def test_a_log_says_why_it_has_no_secret(shown):
    with pytest.raises(InputError, match=r"leaves out secret keys\. Copy .* --log-secrets`$"):
        read(shown, FileKind.SECRET_KEY)
    with pytest.raises(InputError, match="leaves out seeds"):
        read(shown, FileKind.SEED)
