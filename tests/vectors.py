"""Outputs of the reference implementation, from a folder outside the project if there is one.

The folder has a file SET.json for each set, with byte strings in lowercase hex.

McEliece has four lists:

records: delta (the seed drawn), attempts, pk_sha256, sk, encap_random, encap_attempts, ct, ss
rare_keygen: why, delta, attempts, pk_sha256, sk_sha256
rare_encap: name, encap_random, encap_attempts, ct, ss; all for the first record's key
decaps: name, ct, ss, the index of the key's `record` (0 if absent), and `valid` or an `error`

FrodoKEM and ML-KEM have two:

records: seed, pk_sha256, sk_sha256, encap_random, ct_sha256, ss
decaps: name, ss, the index of a `record`, and the [offset, mask] pairs to `flip` in its ciphertext

SIKE has the same two, but with pk, sk and ct in place of their digests. Binary Ring-LWE has such
records too, and in place of the second list:

decryptions: name, sk, ct, message

XMSS has a - for any / in its files' names, and one list:

records: seed, pk, and `signatures`, each with its index, message and signature

qTESLA has the digests kat_first_record_sha256, kat_rsp_sha256 and gauss_table_sha256, and one list:

records: seed, draws, pk_sha256, sk_sha256; `signatures`, each with its message, random, attempts
    and signature_sha256; and `invalid` ones, each with its message and signature
"""

import json
import os
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest

FOLDER = Path(os.environ.get("LITEPQC_VECTORS", Path(__file__).parents[2] / "shared" / "vectors"))


@cache
def load(name):
    """The vectors of one parameter set. Skips the calling test if they are missing."""
    path = FOLDER / f"{name}.json"
    if not path.exists():
        pytest.skip("no reference vectors: set LITEPQC_VECTORS")
    return json.loads(path.read_text())


def kem_answers(name):
    """As bytes: the `records`, and all `decapsulations` as a key, a ciphertext and a secret."""
    found, fields = load(name), ("seed", "pk", "sk", "encap_random", "ct", "ss")
    records = [{key: bytes.fromhex(each[key]) for key in fields} for each in found["records"]]
    cases = [(each["sk"], each["ct"], each["ss"]) for each in records]
    for case in found.get("decaps", ()):
        record = records[case["record"]]
        cases.append((record["sk"], flipped(record["ct"], case["flip"]), bytes.fromhex(case["ss"])))
    for case in found.get("decryptions", ()):
        cases.append(tuple(bytes.fromhex(case[key]) for key in ("sk", "ct", "message")))
    return SimpleNamespace(records=records, decapsulations=cases)


def flipped(octets, flips):
    changed = bytearray(octets)
    for offset, mask in flips:
        changed[offset] ^= mask
    return bytes(changed)
