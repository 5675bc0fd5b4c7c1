"""The console in an unmodified litex_term."""

import re
import threading
from contextlib import ExitStack

from pqcrypto.kem import mceliece_348864f as reference

from litepqc.cores.build import Build
from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.cores.mceliece.profiles import FAST
from litepqc.soc.sim.simulator import Simulator
from tests.sw.lines import PROMPT, exported, litex_term, toy_simulator


def test_keygen_and_export_give_a_working_public_key():
    with Simulator([Build(PARAMETER_SETS["mceliece348864f"], FAST)]) as simulator:
        with litex_term(simulator.port) as terminal:
            assert "Type help" in terminal.read_until(PROMPT)
            command = terminal.command
            made = r"keygen\ncycles: \d+\nattempts: \d+\nnote: .*\n" + PROMPT
            assert re.fullmatch(made, command("keygen"))
            ciphertext, shared_secret = reference.encaps(exported(command("export pk")))
            assert f"ss: {shared_secret.hex()}\n" in command(f"decap {ciphertext.hex()}")
            assert reference.decaps(exported(command("export sk")), ciphertext) == shared_secret


def paste(screen, text):
    """The screen has to be read meanwhile, as it is on a real terminal."""
    keys = threading.Thread(target=screen.type, args=(text.replace("\n", "\r"),))
    keys.start()
    answer = screen.read_until(PROMPT)
    keys.join()
    return answer


def field(name, answer):
    return re.search(rf"(?m)^{name}: (\w+)$", answer)[1]


def test_two_people_finish_an_exchange_by_pasting():
    with ExitStack() as both:
        ports = [both.enter_context(toy_simulator()).port for _ in range(2)]
        receiver, sender = (both.enter_context(litex_term(port)) for port in ports)
        for screen in (receiver, sender):
            screen.read_until(PROMPT)
        receiver.command("keygen")
        shown = receiver.command("export pk").removeprefix("export pk\n").removesuffix(PROMPT)
        sender.type("import pk\r")
        sender.read_until("Paste")
        fingerprint = field("fingerprint", paste(sender, shown))
        assert fingerprint == field("fingerprint", receiver.command("fingerprint"))
        sent = sender.command("encap")
        assert field("ss", paste(receiver, f"decap {field('ct', sent)}\n")) == field("ss", sent)
