"""The model of XMSS, against published digests and the reference implementation's outputs."""

from hashlib import shake_128

import pytest

from litepqc.cores.xmss.params import PARAMETER_SETS
from litepqc.sage_ref.xmss import signatures
from tests import vectors


@pytest.mark.parametrize(
    ("name", "digests"),
    [
        ("XMSSMT-SHA2_20/4_256", "9df4c75282451bf2bc53 fd4ff4c18801147b2804"),
        pytest.param(
            "XMSS-SHA2_10_256", "7de72d192121f414d4bb 8b6cb278d50a3694ca38", marks=pytest.mark.slow
        ),
    ],
)
def test_the_digests_that_xmss_reference_prints(name, digests):
    params, seed = PARAMETER_SETS[name], bytes(range(96))
    key = signatures.public_key(params, seed)
    signature = signatures.sign(params, seed, 2 ** (params.height - 1), b"%")
    assert [shake_128(each).hexdigest(10) for each in (key[4:], signature)] == digests.split()


@pytest.mark.parametrize("name", ["XMSS-SHA2_10_256", "XMSS-SHA2_16_256", "XMSSMT-SHA2_20/2_256"])
def test_only_the_references_own_messages_verify(name):
    for record in vectors.load(name.replace("/", "-"))["records"]:
        for case in record["signatures"]:
            key, message, signature = map(
                bytes.fromhex, (record["pk"], case["message"], case["signature"])
            )
            assert signatures.verify(PARAMETER_SETS[name], key, message, signature)
            assert not signatures.verify(PARAMETER_SETS[name], key, message + b"\0", signature)
