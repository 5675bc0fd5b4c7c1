"""ML-KEM in other flows: its Verilog, and the C interface."""

from types import SimpleNamespace

import pytest

from litepqc.cores.build import Build
from litepqc.cores.errors import BuildError
from litepqc.cores.mlkem.interface import Status
from litepqc.cores.mlkem.params import TOY_SETS
from litepqc.cores.mlkem.profiles import FAST
from litepqc.soc.schemes.mlkem.plain_model import exchange
from litepqc.soc.sim.simulator import Simulator
from tests import toys
from tests.reuse.test_driver import COUNTING, KEY_IS_DAMAGED, NOTHING, running
from tests.reuse.test_frodo import export, simulate
from tests.sw.kems import erased, flipped, unreduced
from tests.sw.lines import toy_set

TOY, slow = TOY_SETS["ML-KEM-256"], pytest.mark.slow


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ("--bus wishbone --operations encap", "mlkem_wishbone"),
        pytest.param("", "mlkem_engine", marks=slow),
        pytest.param("--bus axi4 --operations keygen,decap", "mlkem_axi4", marks=slow),
    ],
)
def test_the_testbench_passes_and_fails_on_a_wrong_answer(tmp_path, options, name):
    assert export(tmp_path, TOY.name, options) == name
    assert "PASS" in simulate(name, tmp_path)
    image = tmp_path / f"{name}.hex"
    text = image.read_text().rstrip()
    image.write_text(f"{text[:-1]}{int(text[-1], 16) ^ 1:x}\n")
    with pytest.raises(BuildError, match=r"FAIL .* wrong"):
        simulate(name, tmp_path)


@pytest.mark.parametrize(
    "beside", [[], pytest.param([Build(toy_set(), toys.PROFILES["narrow"])], marks=slow)]
)
def test_the_driver_gives_the_models_bytes_and_refuses_damaged_keys(tmp_path, beside):
    kem = SimpleNamespace(params=TOY, simulator=lambda: Simulator([*beside, Build(TOY, FAST)]))
    with running(kem, tmp_path, "#define CRYPTO_MLKEM\n" * len(beside)) as program:
        pk, sk, ct, ss = exchange(TOY, COUNTING[:64], COUNTING[64:96])
        assert program.keypair() == (0, pk, sk)
        assert program.enc(pk) == (0, ct, ss)
        assert program.dec(sk, ct) == (0, ss)

        pk, sk, ct, ss = exchange(TOY, bytes(64), bytes(32))
        assert program.dec(flipped(sk, 0), ct) == (KEY_IS_DAMAGED, bytes(32))
        assert program.dec(flipped(sk, -33), ct) == (Status.BAD_KEY.value, bytes(32))
        assert program.dec(sk, ct) == (0, ss)
        assert program.enc(unreduced(pk)) == (Status.BAD_KEY.value, bytes(len(ct)), bytes(32))
        assert program.enc(erased(pk, 0))[0] == KEY_IS_DAMAGED
        assert program.run(NOTHING) == 0
