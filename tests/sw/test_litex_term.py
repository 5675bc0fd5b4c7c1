"""A key made and exported in an unmodified litex_term works in another implementation."""

import os
import re
import select
import subprocess
import sys
from contextlib import contextmanager

from pqcrypto.kem import mceliece_348864f as reference

from litepqc.cores.params import PARAMETER_SETS
from litepqc.cores.profiles import FAST
from litepqc.soc.simulator import Simulator
from tests.sw.lines import PATIENCE, PROMPT, exported, pty


@contextmanager
def litex_term(port):
    """A function that types a line and returns what appears before the next prompt."""

    def read_prompt():
        screen = bytearray()
        while not screen.endswith(PROMPT.encode()):
            assert select.select([keyboard], [], [], 3 * PATIENCE)[0], screen[-200:]
            screen += os.read(keyboard, 65536)
        return screen.decode().replace("\r", "")

    def command(line):
        os.write(keyboard, line.encode() + b"\r")
        return read_prompt()

    with pty() as (keyboard, path):
        terminal = os.open(path, os.O_RDWR | os.O_NOCTTY)
        arguments = [sys.executable, "-m", "litex.tools.litex_term", port]
        process = subprocess.Popen(arguments, stdin=terminal, stdout=terminal, stderr=terminal)
        os.close(terminal)
        try:
            assert "Type help" in read_prompt()
            yield command
        finally:
            process.kill()
            process.wait()


def test_keygen_and_export_give_a_working_public_key():
    with Simulator(PARAMETER_SETS["mceliece348864f"], FAST) as simulator:
        with litex_term(simulator.port) as command:
            assert re.fullmatch(r"keygen\ncycles: \d+\nattempts: \d+\n" + PROMPT, command("keygen"))
            ciphertext, shared_secret = reference.encaps(exported(command("export pk")))
            assert f"ss: {shared_secret.hex()}\n" in command(f"decap {ciphertext.hex()}")
            assert reference.decaps(exported(command("export sk")), ciphertext) == shared_secret
