"""Which keys of a log are read, by what has happened to the device between their exports."""

import hashlib

import pytest

from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.keyfiles.formats import decode
from tests.sw.lines import PROMPT
from tests.sw.samples import CT, NAME, PK, SEED, SK, export

MADE = "cycles: 9\nattempts: 1\n"


def imported(public_key):
    fingerprint = hashlib.shake_256(public_key).hexdigest(32)
    return f"{PROMPT}import pk\n...\nimported: {NAME}\nfingerprint: {fingerprint}\n"


STEPS = {
    "pk": export(PK, "PUBLIC"),
    "sk": export(SK),
    "withheld": f"{PROMPT}export sk\n[left out: a secret key]\n",
    "keygen": f"{PROMPT}keygen\n{MADE}note: this key will not outlast the power\n",
    "seeded": f"{PROMPT}KEYGEN {SEED.hex()}\n{MADE}",
    "edited": f"{PROMPT}keygem\b \bn\n{MADE}",
    "refused": f"{PROMPT}keygen\nerror: that would overwrite the key; zeroize it first\n",
    "cancelled": f"{PROMPT}keygen [left out]^C\n",
    "aborted": f"{PROMPT}keygen\nerror: interrupted; the engine is wiped\n",
    "import-sk": f"{PROMPT}import sk\n\nimported: {NAME}\n",
    "import-it": imported(PK),
    "import-another": imported(PK[::-1]),
    "zeroize": f"{PROMPT}zeroize\nthe engine is wiped\n",
    "reset": f"{PROMPT}\nlitepqc: {NAME} on ulx3s-85f. Type help for the commands.\n",
    "encap": f"{PROMPT}encap\nct: {CT.hex()}\nss: {SEED.hex()}\n{MADE}",
    "decap": f"{PROMPT}decap {CT.hex()}\nss: {SEED.hex()}\ncycles: 9\n",
    "frodo": f"{PROMPT}params frodokem-640-aes\nparams: FrodoKEM-640-AES\n",
    "mceliece": f"{PROMPT}params {NAME}\nparams: {NAME}\n",
}


def read(steps, kind):
    log = "".join(STEPS[step] for step in steps.split())
    return decode(log.replace("\n", "\r\n").encode(), kind).data


@pytest.mark.parametrize(
    "steps",
    [
        "pk sk",
        "reset keygen keygen sk pk zeroize",
        "keygen pk sk keygen",
        "keygen pk encap decap refused cancelled import-another sk",
        "keygen pk frodo keygen zeroize mceliece sk",
        "keygen pk import-it pk sk",
        "keygen pk sk zeroize import-sk sk",
    ],
)
def test_the_halves_of_one_key_are_read(steps):
    assert (read(steps, FileKind.PUBLIC_KEY), read(steps, FileKind.SECRET_KEY)) == (PK, SK)


@pytest.mark.parametrize("kind", [FileKind.PUBLIC_KEY, FileKind.SECRET_KEY])
@pytest.mark.parametrize(
    "steps",
    [
        *(f"keygen pk {step} sk" for step in ("keygen", "seeded", "edited", "import-sk")),
        *(f"pk {step} sk" for step in ("zeroize", "reset", "aborted", "frodo reset")),
        "keygen sk keygen pk",
        "keygen pk frodo mceliece encap keygen sk",
        "keygen import-it pk sk",
    ],
)
def test_neither_half_is_read_beside_another_keys(steps, kind):
    with pytest.raises(InputError, match="not known to be the halves of one key pair; copy the"):
        read(steps, kind)
    assert read("pk" if kind is FileKind.PUBLIC_KEY else "sk", kind) in (PK, SK)


@pytest.mark.parametrize(
    "steps", ["keygen pk keygen", "pk keygen withheld", "pk zeroize import-sk"]
)
def test_a_public_key_is_not_read_once_another_has_replaced_its_secret_key(steps):
    with pytest.raises(InputError, match=r"is of a key that the device replaced at line 54\d\d,"):
        read(steps, FileKind.PUBLIC_KEY)


@pytest.mark.parametrize(
    "steps", ["pk withheld keygen", "withheld keygen pk", "pk zeroize", "import-it pk keygen"]
)
def test_a_public_key_is_read_if_no_other_secret_key_could_be_taken_for_its_own(steps):
    assert read(steps, FileKind.PUBLIC_KEY) == PK


@pytest.mark.parametrize("kind", [FileKind.PUBLIC_KEY, FileKind.SECRET_KEY])
def test_the_keys_of_frodokem_show_by_themselves_whether_they_are_a_pair(kind):
    name, secret_key = "FrodoKEM-640-AES", PK[:19888]
    own, other = (export(PK[start : start + 9616], "PUBLIC", name) for start in (16, 17))
    secret = export(secret_key, "SECRET", name)
    assert decode((own + STEPS["seeded"] + secret).encode(), kind).data in secret_key
    with pytest.raises(InputError, match="halves of one key pair"):
        decode((other + secret).encode(), kind)
