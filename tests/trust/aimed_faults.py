"""Invalid ciphertexts, each made for one flip that could have it accepted.

Each function yields a form, a ciphertext, the cycles to try, and the place of the bit. An error
within the first mt positions is its own syndrome, which makes it easy to aim.
"""

import re
from itertools import combinations

from litepqc.cores.mceliece.params import HASH_BYTES
from litepqc.sage_ref.mceliece.niederreiter import error_vector
from litepqc.sage_ref.shake import shake256
from tests.trust import cases
from tests.trust.faults import BARE, CODE, CONFIRMED, PLAIN

T = CODE.t


def encrypted(bench, form, error, confirmed):
    """The syndrome of `error`, and in a `pc` form the confirmation of the error `confirmed`."""
    syndrome = cases.syndrome(CODE, bench.pair.public_key, sorted(error))
    confirmation = shake256(b"\2" + error_vector(CODE, sorted(confirmed)), HASH_BYTES)
    return syndrome + confirmation * (form == CONFIRMED)


def in_every_form(bench, error, decoded, cycles, place):
    """`decoded` is what the flip should make of `error`, and `cycles` a slice of the command's."""
    for form in (PLAIN, CONFIRMED, BARE):
        yield form, encrypted(bench, form, error, decoded), bench.cycles[form][cycles], place


def table(bench, name):
    """The variable that is one of the key's tables, and its entries."""
    pattern = rf"\.key\.core\.{name}\.ram"
    return bench.rig.find(pattern), [bench.rig.peek(pattern, k) for k in range(CODE.q)]


def others(number, *taken):
    return [position for position in range(CODE.mt) if position not in taken][:number]


def a_moved_bit_adds_two(bench):
    """Position 1 is looked up as 33, which makes weight t of t − 2."""
    dense = (
        error
        for error in map(list, combinations(range(CODE.mt, CODE.n), T - 2))
        if encrypted(bench, PLAIN, error, [])[0] & 2
    )
    error, lookup = next(dense), bench.rig.find(r"\.decryptor\.core\.key__lookup__payload")
    return in_every_form(bench, error, [*error, 1, 33], slice(20), (lookup, 0, 5))


def a_moved_bit_cancels_two(bench):
    """The same flip makes weight t of t + 2."""
    error, lookup = others(T, 1, 33), bench.rig.find(r"\.decryptor\.core\.key__lookup__payload")
    return in_every_form(bench, [*error, 1, 33], error, slice(20), (lookup, 0, 5))


def a_flip_in_the_first_word(bench, error):
    queue = bench.rig.find(r"\.reader\.core\.fifo\.storage\.ram")
    return in_every_form(bench, error, {*error} ^ {0}, slice(20), (queue, 0, 0))


def a_set_bit_adds_one(bench):
    return a_flip_in_the_first_word(bench, range(1, T))


def a_cleared_bit_removes_one(bench):
    return a_flip_in_the_first_word(bench, range(T + 1))


def a_root_is_listed_twice(bench):
    """An error of weight t − 2 has a locator with the root 0 too, and two of those cancel."""
    zero, one, *_ = table(bench, "positions")[1]  # The root 1 keeps their word in its register.
    error, listing = [one, *others(T - 3, zero, one)], bench.cycles[BARE][-200:]
    for index, variable in enumerate(bench.rig.variables):
        if re.search(r"\.roots\.\W+signal", variable.name) and variable.width > CODE.m:
            for form in (PLAIN, BARE):
                yield form, encrypted(bench, form, error, []), listing, (index,)


def a_position_gets_the_alpha_of_another(bench):
    """Both readings then see the two cancel, in an error of weight t + 2."""
    index, alphas = table(bench, "alphas")
    pair = next(p for p in combinations(range(CODE.mt), 2) if alphas[p[0]] ^ alphas[p[1]] == 1)
    error = others(T, *pair)
    return in_every_form(bench, [*error, *pair], error, slice(1), (index, pair[0], 0))


def a_scale_becomes_zero(bench):
    """Neither reading then sees that position, in an error of weight t + 1."""
    (_, alphas), (index, scales) = table(bench, "alphas"), table(bench, "scales")
    lost = next(p for p in range(CODE.mt) if scales[alphas[p]].bit_count() == 1)
    error, place = others(T, lost), (index, alphas[lost], scales[alphas[lost]].bit_length() - 1)
    return in_every_form(bench, [*error, lost], error, slice(1), place)


def the_stored_error_gains_a_bit(bench):
    """The confirmation is that of an error of weight t + 1."""
    vector = bench.rig.find(r"\.error\.core\.bits\.ram\.ram")
    ciphertext = encrypted(bench, CONFIRMED, range(1, T + 1), range(T + 1))
    yield CONFIRMED, ciphertext, bench.cycles[CONFIRMED][::50], (vector, 0, 0)


def a_position_moves_after_its_check(bench):
    """The confirmation is that of an error with 33 for 1."""
    given = bench.rig.find(r"\.decryptor\.core\.\W?o__payload.*")
    ciphertext = encrypted(bench, CONFIRMED, range(T), [33, *others(T - 1, 1)])
    yield CONFIRMED, ciphertext, bench.cycles[BARE][-200:], (given, 0, 5)


def every_reading_is_a_word_late(bench):
    """The reader's queue gives the ciphertext, which ends in a word of zeros, rotated."""
    width = bench.rig.map.profile.port_width
    columns = [
        int.from_bytes(encrypted(bench, PLAIN, [p], []), "little") for p in range(CODE.mt, CODE.n)
    ]
    sums = (a ^ b ^ c for a, b, c in combinations(columns, 3))
    late = next(word for word in sums if (word % 2**width).bit_count() == T - 3) >> width
    pointer = bench.rig.find(r"\.reader\.core\.fifo\.w_port__addr")
    for form in (PLAIN, BARE):
        yield form, late.to_bytes(CODE.syndrome_bytes, "little"), bench.cycles[form][:3], (pointer,)


def a_step_runs_out_of_turn(bench):
    """DECRYPT goes on to write the positions that it has found, for an error of weight t − 1."""
    ciphertext, cycles = encrypted(bench, BARE, range(T - 1), []), bench.cycles[BARE]
    for index, variable in enumerate(bench.rig.variables):
        if re.search(r"\.step_\d+$", variable.name):
            yield BARE, ciphertext, [cycles[len(cycles) // 2]], (index,)


DEFECTS = {
    a_moved_bit_adds_two: "a second reading that goes unheeded",
    a_moved_bit_cancels_two: "a second reading that goes unheeded",
    a_set_bit_adds_one: "a second reading that goes unheeded",
    a_cleared_bit_removes_one: "a second reading that goes unheeded",
    a_root_is_listed_twice: "a recurrence of any length",
    a_position_gets_the_alpha_of_another: "any α at a position",
    a_scale_becomes_zero: "a column of zeros",
    the_stored_error_gains_a_bit: "no checksum of e",
    a_position_moves_after_its_check: "a position that is not the checked one",
    every_reading_is_a_word_late: "a reader that keeps its pointers",
    a_step_runs_out_of_turn: "a decryption that trusts its steps",
}
"""For each, the one of `mceliece.DEFECTS` that lets it through."""
