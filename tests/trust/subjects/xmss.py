"""XMSS as a subject of the promises, with those that only it makes."""

from functools import cache
from random import Random

from litepqc.cores.build import Build
from litepqc.cores.xmss import interface
from litepqc.cores.xmss.interface import INDEX_BYTES, TREES_OFFSET, MemoryMap, Operation, Status
from litepqc.cores.xmss.params import PUBLIC_KEY_BYTES, SEED_BYTES, TOY_SETS
from litepqc.cores.xmss.profiles import Profile
from litepqc.sage_ref.xmss import signatures
from tests.rigs.engine import CommandRig
from tests.trust import defects, promises
from tests.trust.subject import Key, SignerSubject
from tests.vectors import flipped

BUFFER_BYTES = 0x8000
DESIGNS = {
    "layers": MemoryMap(TOY_SETS["XMSSMT-SHA2_4/2_256"], Profile("toy", 7, 32), BUFFER_BYTES),
    "one tree": MemoryMap(TOY_SETS["XMSS-SHA2_2_256"], Profile("toy", 2, 256), BUFFER_BYTES),
}
DEFECTS = defects.SHELL | {
    "a wrong result": (
        "xmss/machine.py",
        "self.recall(self.secret_seed, seed)",
        "self.recall(Stretch(Mux(ON, NODE_BYTES, 0), Const(NODE_BYTES)), seed)",
    ),
    "an index that stands still": (
        "xmss/signatures.py",
        "[: machine.params.height] + 1)",
        "[: machine.params.height] + ~ON)",
    ),
    "a message that may be resumed again": (
        "xmss/machine.py",
        "        self.end_pending()\n        with",
        "        with self.when(~ON):\n            self.end_pending()\n        with",
    ),
    "a skip backwards": (
        "xmss/keys.py",
        "wanted.value < present.value",
        "~ON & (wanted.value < present.value)",
    ),
    "a verdict that ignores the root": (
        "xmss/layers.py",
        "return ~differs & (equal_bytes == NODE_BYTES)",
        "return ON | ~differs & (equal_bytes == NODE_BYTES)",
    ),
    "a wait that depends on a secret": (
        "xmss/signatures.py",
        "    machine.prepare_key()\n",
        "    machine.prepare_key()\n"
        "    machine.recall(machine.secret_seed, machine.other.i)\n"
        "    machine.copy(machine.zeros, count=Mux(ON, machine.other.value[:8], 0))\n",
    ),
}
SEED = Random(0).randbytes(SEED_BYTES)
_sign = cache(signatures.sign)


class XmssRig(CommandRig):
    """It takes and gives the standard's bytes."""

    patience = 4_000_000

    def __init__(self, program, memory):
        self.params = memory.params
        self._padding = bytes(INDEX_BYTES - memory.params.index_bytes)
        super().__init__(program, memory)

    def export(self):
        self.command(Operation.EXPORT_KEY)
        return self.read(self.output, interface.secret_key_bytes(self.params))

    def next_index(self):
        self.command(Operation.NEXT_INDEX)
        return int.from_bytes(self.read(self.output, INDEX_BYTES))

    def skip(self, index, expect=Status.OK):
        self.command(Operation.SKIP, index.to_bytes(INDEX_BYTES), expect=expect)

    def sign(self, *parts, expect=Status.OK):
        self._in_parts(Operation.SIGN, parts, expect)
        size = interface.signature_bytes(self.params)
        trees = self.key, interface.key_and_tree_bytes(self.params)
        assert self.last.writes_only((self.output, size + interface.COUNT_BYTES), trees)
        return self.read(self.output, size).removeprefix(self._padding)

    def verify(self, signature, *parts, expect=Status.OK):
        self.write(self.output, self._padding + signature)
        self._in_parts(Operation.VERIFY, parts, expect)
        assert not self.last.written

    def _in_parts(self, operation, parts, expect):
        for k, part in enumerate(parts):
            more = k < len(parts) - 1
            status = Status.OK if more else expect
            self.command(operation, part or None, resumed=k > 0, more=more, expect=status)


def load(rig, index=0):
    """Gives the rig a key and its first trees from the model, which is quicker than making them."""
    key = SUBJECT.keygen(rig.params, SEED, index)
    promises.load(rig, key)
    return key.secret_key, key.public_key + key.state


def the_index_moves_on_and_a_message_may_come_in_parts(rig):
    message = Random(0).randbytes(200)
    rig.stall(0.3)
    load(rig)
    for index, parts in enumerate(([b""], [message[:128], b"", message[128:]])):
        signature = rig.sign(*parts)
        assert signature == signatures.sign(rig.params, SEED, index, b"".join(parts))
        rig.verify(signature, *parts)
    limits = rig.contract.time_limits
    assert all(2 * cycles < limits[operation] for operation, cycles in rig.longest.items())


def the_last_index_signs_once_and_takes_the_secrets_with_it(rig):
    last = 2**rig.params.height - 1
    load(rig, last)
    assert rig.sign(b"last") == signatures.sign(rig.params, SEED, last, b"last")
    assert rig.export()[:64] == bytes(64)
    assert not rig.command(Operation.SIGN, b"more", expect=Status.USED_UP).written
    rig.skip(last, Status.BAD_INDEX)


def a_skip_only_goes_forward(rig):
    rig.skip(1, Status.NO_KEY)
    rig.command(Operation.NEXT_INDEX, expect=Status.NO_KEY)
    load(rig, 1)
    for index in (0, 2**rig.params.height, 2**63 + 2):
        rig.skip(index, Status.BAD_INDEX)
    assert rig.next_index() == 1
    rig.skip(3)
    assert rig.next_index() == 3


def an_index_serves_one_message(rig):
    """It is spent with the first part, and nothing but the next part of that message finds it."""
    key, _ = load(rig)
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
    params, (_, public) = rig.params, load(rig)
    signature = signatures.sign(params, SEED, 1, b"text")
    first = params.index_bytes
    for flip in ((first + 32, 1), (0, 0x80), (first - 1, 1), (first, 1), (-100, 1), (-1, 1)):
        rig.verify(flipped(signature, [flip]), b"text", expect=Status.BAD_SIGNATURE)
    for place in (3, 35, 67):
        rig.write(rig.key, flipped(public, [(place, 1)]))
        rig.verify(signature, b"text", expect=Status.BAD_SIGNATURE)


def a_signature_that_fails_its_check_does_not_leave(rig):
    _, public = load(rig)
    rig.write(rig.key, flipped(public, [(TREES_OFFSET + 32, 1)]))
    signature = rig.sign(b"text", expect=Status.BAD_SIGNATURE)
    assert not any(signature[rig.params.index_bytes + 32 :])
    assert rig.next_index() == 1


class Xmss(SignerSubject):
    designs, defects, rig_type = DESIGNS, DEFECTS, XmssRig
    build = Build(TOY_SETS["XMSS-SHA2_2_256"], Profile("toy", 10, 32))
    promises = promises.SHARED | {
        the_index_moves_on_and_a_message_may_come_in_parts: "an index that stands still",
        the_last_index_signs_once_and_takes_the_secrets_with_it: "an index that stands still",
        a_skip_only_goes_forward: "a skip backwards",
        an_index_serves_one_message: "a message that may be resumed again",
        a_flipped_bit_is_refused: "a verdict that ignores the root",
        a_signature_that_fails_its_check_does_not_leave: "a verdict that ignores the root",
    }
    breaks_in_a_soc = (("the_self_test_passes_at_boot", "a verdict that ignores the root"),)
    secrets, moments, slow = 2, (0.02, 0.1, 0.3), ("one tree", "defects")

    def forms(self, memory):
        return [memory.params]

    def keygen(self, params, seed, index=0):
        trees = [signatures.tree_nodes(params, seed, layer, 0) for layer in range(params.layers)]
        secret_key = seed + index.to_bytes(8) + bytes(8) + b"".join(nodes[-1] for nodes in trees)
        state = bytes(TREES_OFFSET - PUBLIC_KEY_BYTES)
        state += b"".join(b"".join(nodes) + bytes(32) for nodes in trees)
        return Key(signatures.public_key(params, seed), secret_key, state)

    def sign(self, params, key, message):
        return _sign(params, key.secret_key[:SEED_BYTES], 0, message)


SUBJECT = Xmss()
