"""A key made and exported in an unmodified litex_term works in another implementation."""

import re

from pqcrypto.kem import mceliece_348864f as reference

from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.cores.mceliece.profiles import FAST
from litepqc.soc.sim.simulator import Simulator
from tests.sw.lines import PROMPT, exported, litex_term


def test_keygen_and_export_give_a_working_public_key():
    with Simulator(PARAMETER_SETS["mceliece348864f"], FAST) as simulator:
        with litex_term(simulator.port) as terminal:
            assert "Type help" in terminal.read_until(PROMPT)
            command = terminal.command
            assert re.fullmatch(r"keygen\ncycles: \d+\nattempts: \d+\n" + PROMPT, command("keygen"))
            ciphertext, shared_secret = reference.encaps(exported(command("export pk")))
            assert f"ss: {shared_secret.hex()}\n" in command(f"decap {ciphertext.hex()}")
            assert reference.decaps(exported(command("export sk")), ciphertext) == shared_secret
