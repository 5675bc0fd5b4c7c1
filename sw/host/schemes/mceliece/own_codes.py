"""Codes of the user's own, whose polynomial F(y) is searched for once and then cached."""

import json
from contextlib import suppress
from functools import cache
from pathlib import Path

from litepqc.cores.errors import BuildError
from litepqc.cores.mceliece import codes
from litepqc.cores.mceliece.field.gf import Field
from litepqc.cores.mceliece.params import ParameterSet
from litepqc.soc.toolchain.cache import cached, digest

_FILE = "extension.json"


def find_set(name: str, *, search: bool = True) -> ParameterSet:
    """The same set as `litepqc.cores.mceliece.codes.find_set` gives, if it is to `search`."""
    return codes.find_set(name, _extension if search else lambda field, t: ())


@cache
def _extension(field: Field, t: int) -> codes.Extension:
    """Keys depend on the result, so an entry counts only with the hash that ties it to its code."""

    def build(folder: Path) -> None:
        terms = codes.first_extension(field, t)
        (folder / _FILE).write_text(json.dumps([terms, digest([field, t, terms])]))

    with suppress(BuildError, OSError):  # The search itself needs no cache.
        entry = cached("codes", [field, t], build) / _FILE
        with suppress(ValueError, TypeError):
            listed, check = json.loads(entry.read_bytes())
            terms = tuple((degree, coefficient) for degree, coefficient in listed)
            if check == digest([field, t, terms]):
                return terms
        entry.unlink()
        cached("codes", [field, t], build)
    return codes.first_extension(field, t)
