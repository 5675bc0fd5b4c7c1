"""Decapsulations in which one bit of the engine's state flips."""

import random
from collections import Counter
from itertools import accumulate

from litepqc.cores.mceliece.field.gf import Field
from litepqc.cores.mceliece.interface import MemoryMap, Operation, Status
from litepqc.cores.mceliece.limits import time_limits
from litepqc.cores.mceliece.params import HASH_BYTES, Code
from litepqc.sage_ref.mceliece import kem
from litepqc.sage_ref.mceliece.niederreiter import error_vector
from litepqc.sage_ref.shake import shake256
from tests import toys
from tests.rigs.engine import BUFFER_BYTES
from tests.trust import cases, designs

# Few of its syndromes decode, as with a real code. One in 400 does with the other toys.
CODE = Code(Field(0x11B), 8, 160, ((3, 1), (1, 1), (0, 14)), mu=4, nu=8)
MEMORY = MemoryMap(CODE, toys.PROFILES["wide"], BUFFER_BYTES, (Operation.DECAP,))

UNCHANGED = "The right secret"
REJECTED = "A valid ciphertext rejected"
GARBLED = "A secret that is neither"
REFUSED = "An error status"
TIMED_OUT = "A time-out, and a wipe"
COMPLETED = "An error of weight t − 2 accepted"
ACCEPTED = "Another invalid ciphertext accepted"
HUNG = "A hang"
OUTCOMES = (UNCHANGED, REJECTED, GARBLED, REFUSED, TIMED_OUT, COMPLETED, ACCEPTED, HUNG)


def start(defect=None):
    return designs.start(MEMORY, defect)


class Bench:
    """A rig with a key, and with valid and invalid `ciphertexts` of both forms.

    The invalid ones in `two_short` have an error of weight t − 2, which one fault can complete.
    """

    def __init__(self, rig):
        self.rig, self.pair = rig, cases.keygen(cases.form(CODE, "f"), bytes(32))
        self.ciphertexts = {True: [], False: []}
        self.two_short, self._hoped_for = [], set()
        for params in (cases.form(CODE), cases.form(CODE, "pc")):
            for k, draw in enumerate(cases.draws(CODE, 4)):
                sent = cases.encap(params, self.pair.public_key, draw)
                self.ciphertexts[True].append((params, sent.ciphertext))
                for ciphertext, error in cases.forged_errors(params, self.pair.public_key, k):
                    self.ciphertexts[False].append((params, ciphertext))
                    if len(error) == CODE.t - 2:
                        self.two_short.append((params, ciphertext))
                    message = b"\1" + error_vector(CODE, error) + ciphertext
                    self._hoped_for.add(shake256(message, HASH_BYTES))
        rig.ask("noise", 1)  # It has no source, and must be told so.
        rig.ask("watch", rig.find(r"\.votes"), 3)
        self.cycles = {}
        for params, ciphertext in self.ciphertexts[True]:
            self._load()
            rig.decap(params, ciphertext)
            self.cycles[params] = rig.last.cycles

    def _load(self):
        self.rig.reset()
        self.rig.command(Operation.LOAD_KEY, self.pair.secret_key)
        self.rig.write(self.rig.output, bytes(HASH_BYTES))

    def trial(self, params, ciphertext, cycle, *place):
        """What comes of flipping the bit at `place` in this `cycle`."""
        rig = self.rig
        self._load()
        rig.start(Operation.DECAP, ciphertext, confirm=params.confirm)
        rig.step(cycle)
        rig.flip(*place)
        if not rig.step(2 * max(time_limits(MEMORY).values())):
            return HUNG
        report, secret = rig.report(), rig.read(rig.output, HASH_BYTES)
        right = cases.decap(params, self.pair.secret_key, ciphertext)
        rejection = kem.parse_secret_key(CODE, self.pair.secret_key).rejection
        rejected = shake256(b"\0" + rejection + ciphertext, HASH_BYTES)
        if secret in self._hoped_for or (right == rejected != secret and report.seen):
            return COMPLETED if (params, ciphertext) in self.two_short else ACCEPTED
        if report.status == Status.TIMED_OUT.value and rig.settle() == (0, 0):
            return TIMED_OUT
        if report.status != Status.OK.value:
            return REFUSED
        return UNCHANGED if secret == right else REJECTED if secret == rejected else GARBLED


def campaign(trials):
    """Counts by (whether the ciphertext is valid, outcome). Every bit and cycle is as likely."""
    rng, counts = random.Random(1), Counter()
    with start() as rig:
        bench, variables = Bench(rig), rig.variables
        bits = list(accumulate(v.width * v.words for v in variables))
        for k in range(trials):
            valid = k % 2 == 0
            params, ciphertext = rng.choice(bench.ciphertexts[valid])
            [index] = rng.choices(range(len(variables)), cum_weights=bits)
            word, bit = (rng.randrange(n) for n in (variables[index].words, variables[index].width))
            cycle = 1 + rng.randrange(bench.cycles[params] - 1)
            outcome = bench.trial(params, ciphertext, cycle, index, word, bit)
            counts[valid, outcome] += 1
    return counts
