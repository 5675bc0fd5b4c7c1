"""Decapsulations in which one bit of the engine's state flips."""

import itertools
import random
from collections import Counter, defaultdict
from itertools import count, product

from litepqc.cores.masking.shares import joined_shares
from litepqc.cores.mceliece.field.gf import Field
from litepqc.cores.mceliece.interface import MemoryMap, Operation, Status
from litepqc.cores.mceliece.limits import time_limits
from litepqc.cores.mceliece.params import HASH_BYTES, Code
from litepqc.sage_ref.mceliece import kem
from litepqc.sage_ref.mceliece.niederreiter import error_vector
from litepqc.sage_ref.shake import shake256
from litepqc.sw.host.lab.parallel import in_parallel
from tests import toys
from tests.rigs.engine import BUFFER_BYTES
from tests.trust import cases
from tests.trust.subjects import mceliece

# Few of its syndromes decode, as with a real code. One in 400 does with the other toys.
CODE = Code(Field(0x11B), 8, 160, ((3, 1), (1, 1), (0, 14)), mu=4, nu=8)
MEMORY = MemoryMap(CODE, toys.PROFILES["wide"], BUFFER_BYTES, (Operation.DECAP,))
SEED = b"\1" * 32  # Its key has the elements 0 and 1 in its support.
PLAIN, CONFIRMED, BARE = cases.form(CODE), cases.form(CODE, "pc"), None
"""The forms of a ciphertext. The last is for DECRYPT."""

UNCHANGED = "The right secret"
REJECTED = "A valid ciphertext rejected"
GARBLED = "A secret that is neither"
REFUSED = "An error status"
TIMED_OUT = "A time-out, and a wipe"
FOUND = "`FAULT`, and a wipe"
ACCEPTED = "An invalid ciphertext accepted"
HUNG = "A hang"
OUTCOMES = (UNCHANGED, REJECTED, GARBLED, REFUSED, TIMED_OUT, FOUND, ACCEPTED, HUNG)

_STRIDE = 32


def start(defect=None, profile="wide"):
    operations = Operation.DECAP, Operation.DECRYPT
    return mceliece.start(MemoryMap(CODE, toys.PROFILES[profile], BUFFER_BYTES, operations), defect)


class Bench:
    """A rig with a key, and with valid and invalid `ciphertexts` of both forms of the KEM.

    For each form, `cycles` runs from the first reading of the ciphertext to the result.
    """

    other_forms, unsafe = (BARE,), frozenset({ACCEPTED, HUNG})

    def __init__(self, rig):
        self.rig, self.pair = rig, cases.keygen(cases.form(CODE, "f"), SEED)
        self.ciphertexts, self._hoped_for = {True: [], False: []}, set()
        for params in (PLAIN, CONFIRMED):
            for k, draw in enumerate(cases.draws(CODE, 4)):
                sent = cases.encap(params, self.pair.public_key, draw)
                self.ciphertexts[True].append((params, sent.ciphertext))
                for ciphertext, error in cases.forged_errors(params, self.pair.public_key, k):
                    self.ciphertexts[False].append((params, ciphertext))
                    message = b"\1" + error_vector(CODE, error) + ciphertext
                    self._hoped_for.add(shake256(message, HASH_BYTES))
        rig.ask("noise", 1)  # It has no source, and must be told so.
        self._watch_verdict()
        valid = dict(self.ciphertexts[True])
        forms = *valid, *self.other_forms
        self.cycles = {form: self._time(form, valid[form or PLAIN]) for form in forms}

    def _watch_verdict(self):
        self.rig.ask("watch", self.rig.find(r"\.votes"), 3)

    def start(self, form, ciphertext):
        rig = self.rig
        rig.reset()
        rig.command(Operation.LOAD_KEY, self.pair.secret_key)
        if rig.map.is_masked:
            rig.command(Operation.STIR, SEED)
        rig.write(rig.output, bytes(2 * HASH_BYTES))
        operation = Operation.DECAP if form else Operation.DECRYPT
        rig.start(operation, ciphertext, confirm=form == CONFIRMED)

    def _time(self, form, ciphertext):
        self.start(form, ciphertext)
        first = next(k for k in count(1) if self.rig.step(1) or self.rig.ask("fetched"))
        return range(first, self.rig.finish().cycles)

    def trial(self, form, ciphertext, cycle, *place):
        """What comes of flipping the bit at `place` in this `cycle`. A bare one must be invalid."""
        self.start(form, ciphertext)
        self.rig.step(cycle)
        self.rig.flip(*place)
        return self._aftermath(self._outcome(form, ciphertext))

    def trials(self, form, ciphertext, flips):
        """Yields the same for many pairs of a cycle and a place, each in a branch of one run.

        It prints each flip whose outcome is `unsafe`, so that `trial` can repeat it.
        """
        rig, now = self.rig, 0
        self.start(form, ciphertext)
        with rig.branch():
            states = [rig.ask("state")]
            while not rig.step(_STRIDE):
                states.append(rig.ask("state"))
            last = rig.ask("state")
        for cycle, place in sorted(flips):
            rig.step(cycle - now)
            now = cycle
            with rig.branch():
                rig.flip(*place)
                if self._rejoins(cycle, states):
                    outcome = UNCHANGED
                elif (outcome := self._outcome(form, ciphertext)) != UNCHANGED or (
                    rig.ask("state") != last
                ):
                    outcome = self._aftermath(outcome)
            if outcome in self.unsafe:
                flip = f"{place} of {rig.variables[place[0]].name}, in cycle {cycle}"
                print(f"{outcome}: {flip} of {ciphertext.hex()}", flush=True)
            yield outcome

    def _rejoins(self, cycle, states):
        """Whether every bit comes to be as in the run without a flip, whose `states` these are."""
        for state in states[cycle // _STRIDE + 1 :]:
            if self.rig.step(_STRIDE - cycle % _STRIDE):
                break
            if self.rig.ask("state") == state:
                return True
            cycle = 0
        return False

    def _aftermath(self, outcome):
        """What counts for a flip whose own decapsulation had this `outcome`."""
        return outcome

    def _outcome(self, form, ciphertext):
        rig = self.rig
        if not rig.step(2 * max(time_limits(rig.map).values())):
            return HUNG
        report, secret = rig.report(), rig.read(rig.output, rig.map.secret_shares * HASH_BYTES)
        secret = joined_shares(secret, HASH_BYTES)
        if form is BARE:
            is_whole = len(report.written) * rig.map.word_bytes >= CODE.error_bytes
            shows_an_error = is_whole and 0 < int.from_bytes(secret).bit_count() <= CODE.t
            return ACCEPTED if report.status == Status.OK.value or shows_an_error else REFUSED
        right = cases.decap(form, self.pair.secret_key, ciphertext)
        rejection = kem.parse_secret_key(CODE, self.pair.secret_key).rejection
        rejected = shake256(b"\0" + rejection + ciphertext, HASH_BYTES)
        if right == rejected != secret and (secret in self._hoped_for or report.seen):
            return ACCEPTED
        if report.status == Status.TIMED_OUT.value and rig.settle() == (0, 0):
            return TIMED_OUT
        if report.status == Status.FAULT.value and rig.settle() == (0, 0):
            return FOUND
        if report.status != Status.OK.value:
            return REFUSED
        return UNCHANGED if secret == right else REJECTED if secret == rejected else GARBLED


def bits_of(rig, *, in_rams):
    """The place of each bit of the registers, or else of the RAMs."""
    return [
        (index, word, bit)
        for index, variable in enumerate(rig.variables)
        if (variable.words > 1) == in_rams
        for word, bit in product(range(variable.words), range(variable.width))
    ]


def campaign(trials, start=start, bench_type=Bench):
    """Counts by (whether the ciphertext is valid, outcome).

    The registers' bits take turns, and every fifth flip is in a RAM. Every cycle is as likely.
    """
    rng, flips = random.Random(1), defaultdict(list)
    with start() as rig:
        bench, registers, rams = bench_type(rig), *(bits_of(rig, in_rams=k) for k in (0, 1))
        turns = itertools.cycle(rng.sample(registers, len(registers)))
        for k in range(trials):
            form, ciphertext = rng.choice(bench.ciphertexts[valid := rng.random() < 0.5])
            place = next(turns) if k % 5 else rng.choice(rams)
            flips[valid, form, ciphertext].append(
                (rng.randrange(1, bench.cycles[form].stop), place)
            )
    groups, parts = [*flips.items()], 1 + trials // 10_000

    def part(number):
        with start() as rig:
            bench = bench_type(rig)
            return Counter(
                (valid, outcome)
                for (valid, *given), own in groups[number::parts]
                for outcome in bench.trials(*given, own)
            )

    return sum(in_parallel(part, range(parts)), Counter())
