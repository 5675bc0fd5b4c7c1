# amaranth: UnusedElaboratable=no
"""The lone verifier, under Verilator."""

import pytest

from litepqc.cores.sim.harness import Harness, Job
from litepqc.cores.xmss.params import PARAMETER_SETS, TOY_SETS
from litepqc.cores.xmss.verifier import Verifier
from litepqc.sage_ref.xmss import signatures
from litepqc.soc.sim.switching import Recorder
from litepqc.soc.toolchain.cache import silent
from tests import vectors

TOY, SEED = TOY_SETS["XMSSMT-SHA2_4/2_256"], bytes(range(96))
END = 1 << 8


def verdicts(core, cases):
    jobs = [
        Job({"signature_i": signature, "message": [*message, END]}, {"verdict": 1})
        for message, signature in cases
    ]
    return [outcome.words["verdict"][0] for outcome in Recorder(Harness(core), silent).run(jobs)]


def test_a_flipped_bit_in_any_part_is_refused():
    message = bytes(range(200))
    signature, layer = signatures.sign(TOY, SEED, 6, message), 32 * TOY.layer_nodes
    places = [0, 1, *(33 + start + at for start in (0, layer) for at in (0, 32 * 66, layer - 1))]
    flips = [(0, 0x10), *((place, 1) for place in places)]
    cases = [(message, vectors.flipped(signature, [flip])) for flip in flips]
    cases += [(message[:-1], signature), (message, signature)]
    core = Verifier(TOY, signatures.public_key(TOY, SEED))
    assert verdicts(core, cases) == [0] * (len(cases) - 1) + [1]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["XMSS-SHA2_10_256", "XMSS-SHA2_16_256", "XMSSMT-SHA2_20/4_256"])
def test_the_references_signatures_are_accepted(name):
    record = vectors.load(name.replace("/", "-"))["records"][0]
    cases = [
        (bytes.fromhex(c["message"]), bytes.fromhex(c["signature"])) for c in record["signatures"]
    ]
    assert verdicts(Verifier(PARAMETER_SETS[name], bytes.fromhex(record["pk"])), cases) == [
        1
    ] * len(cases)


@pytest.mark.parametrize(("key", "message"), [(bytes(67), "68 bytes"), (bytes(68), "not one of")])
def test_a_key_of_another_kind_is_refused(key, message):
    with pytest.raises(ValueError, match=message):
        Verifier(TOY, key)
