"""qTESLA as a subject of the promises, with those that only it makes."""

from functools import cache
from hashlib import shake_128
from random import Random

from litepqc.cores.build import Build
from litepqc.cores.qtesla.interface import MemoryMap
from litepqc.cores.qtesla.params import SEED_BYTES, TOY
from litepqc.cores.qtesla.profiles import FAST, SMALL
from litepqc.sage_ref.generator import Generator
from litepqc.sage_ref.qtesla import packing
from litepqc.sage_ref.qtesla.signatures import Model
from litepqc.soc.schemes.qtesla.operations import MESSAGE, random_with
from tests.trust import defects, promises
from tests.trust.subject import Key, SignerSubject, Use
from tests.vectors import flipped

BUFFER_BYTES = 0x4000
DESIGNS = {each.name: MemoryMap(TOY, each, BUFFER_BYTES) for each in (SMALL, FAST)}
_VERDICT = "    return (passes == len(small)) & ~has_failed\n"
DEFECTS = defects.SHELL | {
    "a wrong result": ("qtesla/signatures.py", "CALLS * attempt,", "CALLS * attempt + ON,"),
    "a wait that depends on a secret": (
        "qtesla/signatures.py",
        _VERDICT,
        "    machine.seek(machine.scratch, 0, read=True)\n"
        "    machine.wait(machine.scratch.o.valid)\n"
        "    machine.copy(machine.zeros, count=Mux(ON, machine.scratch.o.payload[:8], 0))\n"
        + _VERDICT,
    ),
    "a message that any part resumes": (
        "qtesla/signatures.py",
        "is_stray = command.resumed &",
        "is_stray = ~ON & command.resumed &",
    ),
    "no check of the sums": ("qtesla/keys.py", "& are_small)", "& (are_small | ON))"),
    "a verdict that ignores the digest": (
        "qtesla/signatures.py",
        "~is_right |",
        "~is_right & ~ON |",
    ),
    "no bound on z": ("qtesla/signatures.py", "| is_too_large)", "| is_too_large & ~ON)"),
    "attempts without end": ("qtesla/signatures.py", "=attempt == 0)", "=(attempt == 0) & ~ON)"),
    "an attempt that is written": (
        "qtesla/signatures.py",
        "        machine.refuse(Status.UNLUCKY,",
        "        with machine.when(ON):\n"
        "            machine.open_outlet(command.output)\n"
        "            machine.get(scratch, notes.z[:64], machine.outlet.words)\n"
        "        machine.refuse(Status.UNLUCKY,",
    ),
}
MODEL = Model(TOY)
SEEDS = 32, 87, 67
"""Found by trial: their keys need no further draw, and their a take equally long in each design.
The first two keys' CRCs, which are all that their console shows in hex, have letters in different
places."""


def loaded(rig):
    promises.load(rig, key := SUBJECT.key(TOY, 0))
    return key


def signed(rig):
    return rig.read(rig.output, TOY.signature_bytes)


def in_parts(rig, operation, parts, **fields):
    for k, part in enumerate(parts):
        report = rig.command(operation, part, resumed=k > 0, more=k < len(parts) - 1, **fields)
        assert bool(report.written) == (operation == "SIGN" and k == len(parts) - 1)


def a_message_may_come_in_parts_with_nothing_between_them(rig):
    key, given = loaded(rig), Random(0).randbytes(SEED_BYTES + 400)
    random, message = given[:SEED_BYTES], given[SEED_BYTES:-3]
    rig.stall(0.3)
    in_parts(rig, "SIGN", [given[:192], given[192:256], given[256:-3]])
    assert signed(rig) == MODEL.sign(key.secret_key, message, random).signature
    in_parts(rig, "VERIFY", [message[:128], message[128:]])
    limits = rig.contract.time_limits
    assert all(2 * cycles < limits[operation] for operation, cycles in rig.longest.items())

    rig.command("SIGN", bytes(65), more=1, expect="BAD_PART")
    rig.command("SIGN", bytes(SEED_BYTES - 1), expect="BAD_PART")
    for between in (
        lambda: rig.command("SIGN", b"end", resumed=1),
        lambda: rig.command("VERIFY", bytes(64), more=1),
        lambda: promises.stir(rig),
    ):
        rig.command("SIGN", bytes(64), more=1)
        between()
        assert not rig.command("SIGN", b"other", resumed=1, expect="BAD_PART").written


def signing_draws_from_the_generator(rig):
    key, generator = loaded(rig), Generator()
    assert not rig.command("SIGN", MESSAGE, supplied=0, expect="NOT_SEEDED").written
    promises.stir(rig)
    generator.mix(bytes(32))
    for parts in ([b"odd"], [bytes(64), MESSAGE]):
        in_parts(rig, "SIGN", parts, supplied=0)
        known = MODEL.sign(key.secret_key, b"".join(parts), generator.draw(SEED_BYTES))
        assert (signed(rig), rig.last.attempts) == known[:2]


def a_rejected_attempt_never_leaves(rig):
    """Nothing is written in the time that four attempts add to a signature."""
    key = loaded(rig).secret_key
    one, five = (random_with(MODEL, Random(0), key, MESSAGE, n) + MESSAGE for n in (1, 5))
    short, long = (rig.command("SIGN", each) for each in (one, five))
    assert (short.attempts, long.attempts, short.written) == (1, 5, long.written)
    rig.write(rig.output, blank := bytes(TOY.signature_bytes))
    rig.start("SIGN", five)
    assert not rig.step(long.cycles - short.cycles)
    assert signed(rig) == blank
    rig.finish()
    assert signed(rig) != blank


def signing_gives_up_before_its_attempts_repeat(rig):
    """The first of many attempts is made to count as the last but one."""
    key, statuses = loaded(rig), set()
    for k in range(6):
        rig.start("SIGN", random_with(MODEL, Random(k), key.secret_key, MESSAGE, 2) + MESSAGE)
        while not rig.peek(r"\.signing_attempt"):
            rig.step(1)
        rig.step(100)
        for bit in range(1, 8):
            rig.flip(rig.find(r"\.signing_attempt"), bit=bit)
        assert rig.step(rig.patience)
        report = rig.report()
        statuses.add(status := rig.contract.status(report.status).name)
        assert (report.attempts, bool(report.written)) == (2, status == "OK")
        rig.settle()
    assert "UNLUCKY" in statuses


def _with_largest_sum(key, row, total):
    """A key whose hash is right, and in which one polynomial has just that sum."""
    share, rest = divmod(total, TOY.weight)
    numbers = [-share - rest, *[share] * (TOY.n - 1)]
    start = bytearray(key[: TOY.secret_key_fields["hash"].start])
    start[row * TOY.n : (row + 1) * TOY.n] = packing.pack(numbers, 8)
    return MODEL.completed(bytes(start))[1]


def a_damaged_secret_key_is_refused_and_costs_no_key(rig):
    other, fields = SUBJECT.key(TOY, 1).secret_key, TOY.secret_key_fields
    places = [fields[name][end] for name in fields if name != "mask_seed" for end in (0, -1)]
    damaged = [flipped(other, [(place, 1)]) for place in places]
    rig.command("LOAD_KEY", damaged[0], expect="BAD_KEY")
    assert rig.settle() == (0, 0)
    rig.command("LOAD_KEY", _with_largest_sum(other, 0, TOY.bound))
    key = loaded(rig)
    for each in (*damaged, *(_with_largest_sum(other, row, TOY.bound + 1) for row in (0, TOY.k))):
        rig.command("LOAD_KEY", each, expect="BAD_KEY")
    assert rig.do("EXPORT_KEY", TOY) == key.secret_key
    promises.check(rig, TOY, *SUBJECT.uses(TOY, key, 0))


def a_flipped_bit_is_refused(rig):
    key = loaded(rig)
    [(_, _, signature)] = SUBJECT.other_uses(TOY, key, 0)
    for place in (0, TOY.z_bytes - 1, TOY.z_bytes, -1):
        rig.write(rig.output, flipped(signature, [(place, 1)]))
        assert not rig.command("VERIFY", MESSAGE, expect="BAD_SIGNATURE").written
    rig.write(rig.output, signature)
    rig.command("VERIFY", MESSAGE[:-1], expect="BAD_SIGNATURE")
    for place in (0, -SEED_BYTES - 1, -1):
        rig.public_key = flipped(key.public_key, [(place, 1)])
        rig.command("VERIFY", MESSAGE, expect="BAD_SIGNATURE")


def a_z_beyond_its_bound_is_refused_though_its_digest_is_right(rig):
    """With t = 0, any z has a right digest."""
    rig.public_key = key = bytes(TOY.public_key_bytes)
    hashes = b"".join(shake_128(each).digest(40) for each in (MESSAGE, key[:-SEED_BYTES]))
    for place, sign in ((0, 1), (TOY.n - 1, -1)):
        for size, status in ((TOY.largest_z, "OK"), (TOY.largest_z + 1, "BAD_SIGNATURE")):
            z = [sign * size * (k == place) for k in range(TOY.n)]
            digest = MODEL.digest(MODEL.commitments(key[-SEED_BYTES:], z), hashes)
            rig.write(rig.output, packing.pack(z, TOY.z_bits) + digest)
            rig.command("VERIFY", MESSAGE, expect=status)


def a_signature_that_fails_its_check_does_not_leave(rig):
    """A bit has flipped in the first a, which signing itself has no way to notice."""
    key, row = loaded(rig), (TOY.k + 1) * TOY.n // rig.map.profile.lanes
    [kept] = (k for k, each in enumerate(rig.variables) if ".kept." in each.name and each.words > 1)
    rig.flip(kept, row)
    [use] = SUBJECT.uses(TOY, key, 0)
    assert not rig.command("SIGN", use.data, expect="BAD_SIGNATURE").written


class QTesla(SignerSubject):
    designs, defects, slow = DESIGNS, DEFECTS, (*DESIGNS, "defects")
    build = Build(TOY, SMALL)
    promises = promises.SHARED | {
        a_message_may_come_in_parts_with_nothing_between_them: "a message that any part resumes",
        signing_draws_from_the_generator: "a generator that repeats itself",
        a_rejected_attempt_never_leaves: "an attempt that is written",
        signing_gives_up_before_its_attempts_repeat: "attempts without end",
        a_damaged_secret_key_is_refused_and_costs_no_key: "no check of the sums",
        a_flipped_bit_is_refused: "a verdict that ignores the digest",
        a_z_beyond_its_bound_is_refused_though_its_digest_is_right: "no bound on z",
        a_signature_that_fails_its_check_does_not_leave: "a verdict that ignores the digest",
    }
    breaks_in_a_soc = (("the_self_test_passes_at_boot", "a verdict that ignores the digest"),)
    key_rams = r"\.(store|key)\.core\.ram\.|\.products\.kept\."
    secrets = 2

    def forms(self, memory):
        return [memory.params]

    def seed(self, params, k):
        return Random(SEEDS[k]).randbytes(SEED_BYTES)

    def keygen(self, params, seed):
        return Key(*MODEL.keygen(seed)[:2])

    def sign(self, params, key, message, k=0):
        return self._signing(key, message, k).output

    def uses(self, params, key, k):
        return [self._signing(key, MESSAGE, k)]

    def other_uses(self, params, key, k):
        return [Use("VERIFY", MESSAGE, self.sign(params, key, MESSAGE, k))]

    @cache  # noqa: B019 - a subject lasts as long as the tests do
    def _signing(self, key, message, k):
        """It takes two attempts."""
        random = random_with(MODEL, Random(k), key.secret_key, message, attempts=2)
        signature = MODEL.sign(key.secret_key, message, random).signature
        return Use("SIGN", random + message, signature)


SUBJECT = QTesla()
