"""Blocks of the cores that reduce a matrix, make a key, or decrypt with one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from litepqc.cores.common.bits import ceil_div
from litepqc.cores.mceliece.gf2.reducer import Reducer
from litepqc.cores.mceliece.params import Code, ParameterSet
from litepqc.cores.mceliece.profiles import Profile
from litepqc.cores.mceliece.sim.attached import DecryptorAlone, KeyGeneratorAlone
from litepqc.cores.sim.block import Block, Inputs, Ports, Source
from litepqc.cores.sim.ports import Partial, Word
from litepqc.soc.schemes.mceliece import plain_model
from litepqc.soc.schemes.mceliece.blocks.common import Draw, elements, modelled, on_one_stream


def gf2_systemizer(rows: int, columns: int, panel: int = 16, strip: int = 128) -> Block:
    """A panel must be narrower than the matrix is high, so `panel` is halved until it is."""
    while panel > 2 and panel >= rows:
        panel //= 2
    words, strips = ceil_div(columns, panel), range(ceil_div(columns - rows, strip))[::-1]

    def matrix(*, mixed: bool = True, lacking: Callable[[Random], int] | None = None) -> Draw:
        """(I | T) with its rows shuffled and `mixed`. It may be `lacking` the pivot of a column."""

        def draw(random: Random) -> list[int]:
            found = [random.getrandbits(columns - rows) << rows | 1 << k for k in range(rows)]
            if lacking:
                column = lacking(random)
                found[column] ^= 1 << column
                found[:column] = (row | random.getrandbits(1) << column for row in found[:column])
            random.shuffle(found)
            for _ in range(20 * rows * mixed):
                a, b = random.sample(range(rows), 2)
                found[a] ^= found[b]
            return [row >> k * panel & 2**panel - 1 for row in found for k in range(words)]

        return draw

    def answer(models: Any, i: Sequence[int]) -> Ports:  # noqa: ANN401
        given = [sum(i[j * words + k] << k * panel for k in range(words)) for j in range(rows)]
        right, parts = models.gf2_systemizer(given, columns), list[Word]()
        for index in strips if right else ():
            used = 2 ** min(strip, columns - rows - index * strip) - 1
            for k, row in enumerate(right):
                part = {"data": Partial(row >> index * strip, used), "row": k, "strip": index}
                parts.append(part | {"last": (k, index) == (rows - 1, strips[-1])})
        return {"verdict": [right is not None], "o": parts}

    rare = {
        "a singular matrix": matrix(lacking=lambda r: r.randrange(rows)),
        "no pivot in the last column": matrix(lacking=lambda _: rows - 1),
        "no pivot in the first column": matrix(lacking=lambda _: 0),
        "one choice of each pivot": matrix(mixed=False),
    }
    return on_one_stream(partial(Reducer, rows, columns, panel, strip), matrix(), answer, rare)


def key_generator(params: ParameterSet, profile: Profile) -> Block:
    code, width, fields = params.code, profile.port_width, params.code.secret_key_fields
    own = params.semi_systematic

    def attempt(random: Random, form: bool, wanted: Callable[[Any], bool]) -> list[Any]:
        """One whose key, or lack of one, is `wanted`."""
        while True:
            keys, beta = random.sample(range(2**32), code.q), elements(random, code.field, code.t)
            if wanted(plain_model.key_generator(code, keys, beta, semi_systematic=form)):
                return [{"start": [form]}, {"keys": keys, "beta": beta}]

    def spoiled(random: Random, name: str, spoil: Callable[[list[int]], list[int]]) -> Inputs:
        start, words = attempt(random, own, bool)
        return [start, words | {name: spoil(words[name])}]

    def tied(keys: list[int]) -> list[int]:
        """The two greatest, so that the tie is all that is wrong."""
        *_, second, first = sorted(keys)
        return [second if key == first else key for key in keys]

    def answer(models: Any, steps: Any) -> Ports:  # noqa: ANN401
        [form], words = steps[0]["start"], steps[1]
        key = models.key_generator(code, words["keys"], words["beta"], semi_systematic=form)
        if not key:
            return {"done": [0], "public": [], "secret": [{"address": k} for k in fields["goppa"]]}
        public = [
            {"data": row >> start & 2**width - 1, "row": k, "word": start // width}
            for k, row in enumerate(key[0])
            for start in range(0, code.k, width)
        ]
        stored = enumerate(plain_model.key_bytes(code, *key[1:]), fields["pivots"].start)
        secret = [{"address": k, "data": byte} for k, byte in stored]
        return {"done": [1], "public": public, "secret": secret}

    rare: dict[str, Source] = {
        "two equal sort keys": lambda r: spoiled(r, "keys", tied),
        "a singular matrix": lambda r: attempt(r, False, lambda key: not key),
        "pivots that move": lambda r: attempt(r, True, lambda key: key and key[1][-1] >= code.mu),
        "β in a subfield": lambda r: spoiled(r, "beta", lambda b: b[:1] + [0] * (code.t - 1)),
    }
    if code.nu == code.mu:
        del rare["pivots that move"]
    return modelled(
        partial(KeyGeneratorAlone, code, profile),
        lambda random: attempt(random, own, bool),
        answer,
        rare=rare,
        public=["start"],
        unordered=["public", "secret"],
    )


def decodings(code: Code) -> tuple[Source, dict[str, Source]]:
    """The usual inputs of a decryptor, and its rare ones."""
    t, n, mt, whole = code.t, code.n, code.mt, replace(code, n=code.q)

    def key(random: Random) -> tuple[list[int], list[int]]:
        while not (goppa := plain_model.irreducible(code, elements(random, code.field, t))):
            pass
        return goppa, random.sample(range(code.q), code.q)

    def words(goppa: list[int], pi: list[int], ciphertext: bytes) -> Ports:
        return {"goppa": goppa[::-1], "ordering": pi, "i": 2 * ciphertext}

    def usual(random: Random) -> Ports:
        """An error among the first mt positions is its own syndrome, under any key."""
        return words(*key(random), plain_model.encryptor(code, [], random.sample(range(mt), t)))

    def sent(weight: int, *chosen: int, zero: int | None = None) -> Source:
        """An error that begins with the `chosen` positions. The element 0 is at position `zero`."""

        def inputs(random: Random) -> Ports:
            form, (goppa, pi) = None, key(random)
            while not form:
                pi = random.sample(range(1, code.q), code.q - 1)
                pi.insert(random.randrange(code.q) if zero is None else zero, 0)
                form = plain_model.systematic_form(
                    plain_model.parity_checks(whole, goppa, pi), 0, 0
                )
            others = random.sample([k for k in range(n) if k not in (*chosen, zero)], weight)
            return words(
                goppa, pi, plain_model.encryptor(whole, form[0], [*chosen, *others][:weight])
            )

        return inputs

    def with_a_root(random: Random) -> Ports:
        """g is a multiple of x, and the element 0 is among the first mt."""
        pi = random.sample(range(1, code.q), code.q - 1)
        pi.insert(zero := random.randrange(mt), 0)
        error = random.sample([k for k in range(mt) if k != zero], t)
        return words([0, *key(random)[0][1:]], pi, plain_model.encryptor(code, [], error))

    rare: dict[str, Source] = {
        # The locator then has the root 0 too, and only S_0 shows that to be wrong.
        "an error of weight t − 1": sent(t - 1, zero=2),
        "an error anywhere": sent(t),
        "an error of weight t + 1": sent(t + 1),
        "an error at the element 0": sent(t, 2, zero=2),
        "an error of weight t − 1 at the element 0": sent(t - 1, 2, zero=2),
        "an error at the first and the last position": sent(t, 0, n - 1),
        # Two empty slots cancel, and only the weight is wrong.
        "an error of weight t − 2": sent(t - 2, 2, zero=2),
        "an error on both sides of the identity's edge": sent(t, mt - 1, mt),
        "no error": sent(0),
        "random bytes": lambda r: words(*key(r), r.randbytes(code.syndrome_bytes)),
        "a key whose g has a root": with_a_root,
    }
    if n < code.q:
        rare["a position out of range"] = sent(t, n)
        rare["an error of weight t − 1, with 0 out of range"] = sent(t - 1, zero=n)
    return usual, rare


def decryptor(code: Code, profile: Profile) -> Block:
    def answer(models: Any, given: Any) -> Ports:  # noqa: ANN401
        goppa, ciphertext = given["goppa"][::-1], bytes(given["i"][: code.syndrome_bytes])
        if error := models.decryptor(code, goppa, given["ordering"], ciphertext):
            return {"o": error, "verdict": [{"failed": 0, "passed": 1}]}
        return {"o": [None] * code.t, "verdict": [{"failed": 1, "passed": 0 if goppa[0] else None}]}

    core, (usual, rare) = partial(DecryptorAlone, code, profile), decodings(code)
    return modelled(core, usual, answer, rare=rare, public=["i"], unordered=["o"])
