"""What the XMSS engine promises, as checks on an `XmssRig` that is fresh from reset."""

from random import Random

import pytest

from litepqc.cores.xmss import interface
from litepqc.cores.xmss.contract import time_limits
from litepqc.cores.xmss.interface import TREES_OFFSET, Operation, Status
from litepqc.sage_ref.generator import Generator
from litepqc.sage_ref.xmss import signatures
from tests.rigs.rig import differences
from tests.trust.xmss.designs import BUFFER_BYTES, DESIGNS, start
from tests.vectors import flipped

SEEDS = [Random(k).randbytes(96) for k in range(2)]
STORE = r"\.store\.core\.ram\."


def load(rig, seed, index=0):
    """Gives the rig a key and its first trees from the model, which is quicker than making them."""
    params = rig.params
    trees = [signatures.tree_nodes(params, seed, layer, 0) for layer in range(params.layers)]
    key = seed + index.to_bytes(8) + bytes(8) + b"".join(nodes[-1] for nodes in trees)
    public = signatures.public_key(params, seed).ljust(TREES_OFFSET, b"\0")
    public += b"".join(b"".join(nodes) + bytes(32) for nodes in trees)
    rig.command(Operation.LOAD_KEY, key)
    rig.write(rig.key, public)
    return key, public


def results_match_the_model(rig):
    params, generator, message = rig.params, Generator(), Random(0).randbytes(200)
    rig.stall(0.3)
    rig.command(Operation.KEYGEN, expect=Status.NOT_SEEDED)
    rig.command(Operation.STIR, SEEDS[0])
    generator.mix(SEEDS[0])
    seed = generator.draw(96)
    assert rig.keygen() == signatures.public_key(params, seed)
    made = rig.export(), rig.read(rig.key, interface.key_and_tree_bytes(params))
    assert made == load(rig, seed)
    for index, parts in enumerate(([b""], [message[:128], b"", message[128:]])):
        signature = rig.sign(*parts)
        assert signature == signatures.sign(params, seed, index, b"".join(parts))
        rig.verify(signature, *parts)
    limits = time_limits(rig.map)
    assert all(
        2 * cycles < limits[operation]
        for operation, cycles in rig.longest.items()
        if operation != Operation.KEYGEN
    )


def the_last_index_signs_once_and_takes_the_secrets_with_it(rig):
    last = 2**rig.params.height - 1
    load(rig, SEEDS[0], last)
    assert rig.sign(b"last") == signatures.sign(rig.params, SEEDS[0], last, b"last")
    assert rig.export()[:64] == bytes(64)
    assert not rig.command(Operation.SIGN, b"more", expect=Status.USED_UP).written
    rig.skip(last, Status.BAD_INDEX)


def a_skip_only_goes_forward(rig):
    rig.skip(1, Status.NO_KEY)
    load(rig, SEEDS[0], 1)
    for index in (0, 2**rig.params.height, 2**63 + 2):
        rig.skip(index, Status.BAD_INDEX)
    assert rig.next_index() == 1
    rig.skip(3)
    assert rig.next_index() == 3


def an_index_serves_one_message(rig):
    """It is spent with the first part, and nothing but the next part of that message finds it."""
    key, _ = load(rig, SEEDS[0])
    rig.command(Operation.SIGN, bytes(65), more=1, expect=Status.BAD_PART)
    assert rig.next_index() == 0
    for between in (
        lambda: rig.command(Operation.SIGN, b"end", resumed=1),
        lambda: rig.command(Operation.VERIFY, bytes(64), more=1),
        lambda: rig.command(Operation.LOAD_KEY, key),
    ):
        index = rig.next_index()
        rig.command(Operation.SIGN, bytes(64), more=1)
        assert rig.next_index() == index + 1
        between()
        assert not rig.command(Operation.SIGN, b"other", resumed=1, expect=Status.BAD_PART).written


def a_flipped_bit_is_refused(rig):
    params, (_, public) = rig.params, load(rig, SEEDS[0])
    signature = signatures.sign(params, SEEDS[0], 1, b"text")
    first = params.index_bytes
    for flip in ((first + 32, 1), (0, 0x80), (first - 1, 1), (first, 1), (-100, 1), (-1, 1)):
        rig.verify(flipped(signature, [flip]), b"text", expect=Status.BAD_SIGNATURE)
    for place in (3, 35, 67):
        rig.write(rig.key, flipped(public, [(place, 1)]))
        rig.verify(signature, b"text", expect=Status.BAD_SIGNATURE)


def a_signature_that_fails_its_check_does_not_leave(rig):
    _, public = load(rig, SEEDS[0])
    rig.write(rig.key, flipped(public, [(TREES_OFFSET + 32, 1)]))
    signature = rig.sign(b"text", expect=Status.BAD_SIGNATURE)
    assert not any(signature[rig.params.index_bytes + 32 :])
    assert rig.next_index() == 1


def _signing(rig):
    for seed in SEEDS:
        rig.command(Operation.ZEROIZE)
        load(rig, seed)
        rig.sign(b"text")
        yield


def no_secret_shows_on_the_ports(rig):
    first, second = (rig.last for _ in _signing(rig))
    assert first == second


def signing_wipes_its_scratch(rig):
    assert differences(*(rig.dump() for _ in _signing(rig)), STORE) == []


def an_abort_wipes_everything(rig):
    def interrupted(seed, operation):
        load(rig, seed)
        rig.start(operation, seed)
        assert not rig.step(5000)
        rig.ask("abort")
        rig.finish(Status.ABORTED)
        return rig.dump()

    for operation in (Operation.KEYGEN, Operation.SIGN):
        assert differences(*(interrupted(seed, operation) for seed in SEEDS)) == []


def a_locked_key_stays_inside_and_still_signs(rig):
    key, _ = load(rig, SEEDS[0])
    rig.command(Operation.LOCK)
    for operation in (Operation.EXPORT_KEY, Operation.LOAD_KEY, Operation.KEYGEN):
        assert not rig.command(operation, key, expect=Status.LOCKED).written
    assert rig.sign(b"text") == signatures.sign(rig.params, SEEDS[0], 0, b"text")


def misuse_is_refused(rig):
    for operation in (Operation.SIGN, Operation.EXPORT_KEY, Operation.NEXT_INDEX):
        rig.command(operation, expect=Status.NO_KEY)
    for number in (0, 12, 14, 15):
        rig.command(number, expect=Status.BAD_OPERATION)
    for operation, name in (
        *((Operation.KEYGEN, name) for name in ("public_key", "input")),
        *((Operation.SIGN, name) for name in ("public_key", "input", "output")),
        *((Operation.VERIFY, name) for name in ("public_key", "input", "output")),
        (Operation.LOAD_KEY, "input"),
        (Operation.EXPORT_KEY, "output"),
    ):
        fields = {name: BUFFER_BYTES - 64, "length": 65, "supplied": 1}
        assert not rig.command(operation, expect=Status.BAD_ADDRESS, **fields).written


BROKEN_BY = {
    results_match_the_model: "an index that stands still",
    the_last_index_signs_once_and_takes_the_secrets_with_it: "an index that stands still",
    a_skip_only_goes_forward: "a skip backwards",
    an_index_serves_one_message: "a message that may be resumed again",
    a_flipped_bit_is_refused: "a verdict that ignores the root",
    a_signature_that_fails_its_check_does_not_leave: "a verdict that ignores the root",
    no_secret_shows_on_the_ports: "a wait that depends on the secret seed",
    signing_wipes_its_scratch: "a word of scratch that stays",
    an_abort_wipes_everything: "a key that stays",
    a_locked_key_stays_inside_and_still_signs: "an export that ignores the lock",
    misuse_is_refused: "buffers that may overrun",
}

each_promise = pytest.mark.parametrize("promise", BROKEN_BY, ids=lambda p: p.__name__)


@each_promise
@pytest.mark.parametrize("design", ["layers", pytest.param("one tree", marks=pytest.mark.slow)])
def test_the_engine_keeps(design, promise):
    with start(DESIGNS[design]) as rig:
        promise(rig)


@pytest.mark.slow
@each_promise
def test_a_defect_breaks(promise):
    with start(DESIGNS["layers"], BROKEN_BY[promise]) as rig, pytest.raises(AssertionError):
        promise(rig)
