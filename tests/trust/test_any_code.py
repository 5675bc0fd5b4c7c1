"""Codes that are not in the standard, and the bare Niederreiter operations, against the model."""

import random

import pytest

from litepqc.cores.mceliece.codes import find_code
from litepqc.cores.mceliece.interface import BARE, OPTIONAL, Operation, Status
from litepqc.cores.mceliece.limits import time_limits
from litepqc.cores.mceliece.profiles import PROFILES
from litepqc.cores.mceliece.scheme import memory_map
from litepqc.sage_ref.mceliece import kem, niederreiter
from tests.trust import cases
from tests.trust.test_campaigns import round_trip, start


def engine(sizes, profile):
    return start(memory_map(find_code(*sizes), PROFILES[profile], None, OPTIONAL))


def odd_sizes(seed):
    rng = random.Random(seed)
    m = rng.randrange(4, 10)
    t = rng.randrange(3, min(14, (2**m - 2) // m + 1), 2)
    return m, t, rng.randrange(m * t + 1 | 1, 2**m, 2)


def vector(code, positions):
    return sum(1 << k for k in positions).to_bytes(code.error_bytes, "little")


def check(rig, forms):
    code, rng = rig.code, random.Random(0)
    for suffix in forms:
        round_trip(rig, cases.form(code, suffix), rng)
    rows = kem.parse_public_key(code, rig.public_key)
    ends = range(code.t), range(code.n - code.t, code.n)
    for positions in (rng.sample(range(code.n), code.t), *ends):
        syndrome = niederreiter.encode(code, rows, positions)
        assert rig.encrypt(vector(code, positions)) == syndrome
        assert rig.decrypt(syndrome) == vector(code, positions)
    assert rig.fingerprint() == kem.fingerprint(rig.public_key)
    check_limits(rig)


def check_limits(rig):
    """Each limit leaves its operation room, but not so much that it would mean nothing."""
    rig.command(Operation.LOAD_KEY, rig.export())
    for operation in (Operation.STIR, Operation.HARVEST):
        rig.ask("noise", 0, "55" * 0xFFFF)
        rig.command(operation, length=0xFFFF)
    limits = time_limits(rig.map)
    for operation, cycles in rig.longest.items():
        if operation not in (Operation.ZEROIZE, Operation.EXPORT_KEY):  # Most of those is the wipe.
            assert 2 * cycles < limits[operation] <= max(64 * cycles, 2**15), operation


@pytest.fixture(scope="module")
def _rig():
    with engine((6, 5, 53), "small") as rig:
        yield rig


@pytest.fixture
def rig(_rig):
    _rig.reset()
    return _rig


def test_a_code_of_odd_sizes(rig):
    check(rig, ["", "pcf"])


def test_only_a_vector_of_weight_t_is_encrypted(rig):
    code = rig.code
    rig.keygen(cases.form(code), bytes(32))
    wrong = [], range(code.t - 1), range(code.t + 1), range(code.n), [*range(code.t - 1), code.n]
    for positions in wrong:
        error = vector(code, positions)
        assert not rig.command(Operation.ENCRYPT, error, expect=Status.BAD_WEIGHT).written
    rig.public_key = b"\xff" * code.public_key_bytes
    rig.command(Operation.ENCRYPT, vector(code, range(code.t)), expect=Status.BAD_PADDING)


def test_decryption_tells_of_failure_but_never_with_a_locked_key(rig):
    def refused(syndrome, status):
        assert not rig.command(Operation.DECRYPT, syndrome, expect=status).written

    code = rig.code
    refused(bytes(code.syndrome_bytes), Status.NO_KEY)
    public_key, *_ = rig.keygen(cases.form(code), bytes(32))
    valid, light = (cases.syndrome(code, public_key, range(t)) for t in (code.t, code.t - 1))
    refused(light, Status.NOT_DECODED)
    refused(cases.flip(valid, code.mt), Status.BAD_PADDING)
    rig.command(Operation.LOCK)
    refused(valid, Status.LOCKED)
    refused(light, Status.LOCKED)


def test_the_error_does_not_show_in_the_timing(rig):
    code, seen = rig.code, set()
    rig.keygen(cases.form(code), bytes(32))
    for positions in (range(code.t), range(3, code.n, 10), range(code.n - code.t, code.n)):
        syndrome, encrypting = rig.encrypt(vector(code, positions)), rig.last.trace
        rig.decrypt(syndrome)
        seen.add((encrypting, rig.last.trace))
    assert len(seen) == 1


@pytest.mark.parametrize("operation", BARE)
def test_the_buffers_of_a_bare_operation_are_checked(rig, operation):
    for buffer in ("input", "output"):
        rig.command(operation, expect=Status.BAD_ADDRESS, **{buffer: rig.map.buffer_bytes})


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_a_random_code_of_odd_sizes(seed):
    with engine(odd_sizes(seed), [*PROFILES][seed % 3]) as rig:
        check(rig, ["", "f", "pc", "pcf"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sizes", "profile"),
    [
        ((4, 2, 9), "fast"),
        ((4, 2, 16), "small"),
        ((11, 3, 67), "fast"),
        ((14, 2, 29), "balanced"),
        ((11, 50, 2048), "fast"),
        ((12, 66, 3307), "fast"),
    ],
    ids=str,
)
def test_extreme_and_published_codes(sizes, profile):
    with engine(sizes, profile) as rig:
        rig.patience *= 10
        check(rig, ["", "f"])
