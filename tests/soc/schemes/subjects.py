"""A toy board for FrodoKEM and one for XMSS, each with a session of all that handles a secret."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from litepqc.cores.build import Build
from litepqc.cores.frodo import params as frodo
from litepqc.cores.frodo.profiles import SMALL
from litepqc.cores.xmss import params as xmss
from litepqc.cores.xmss.interface import key_and_tree_bytes
from litepqc.cores.xmss.profiles import Profile
from litepqc.sage_ref.frodo import kem
from litepqc.sage_ref.xmss import signatures
from litepqc.soc.engine_verilog import engine_verilog
from litepqc.soc.fpga.boards import BOARDS
from tests.rigs.soc import SocRig
from tests.sw.lines import as_export, exported
from tests.trust import defects

BOARD = BOARDS["ulx3s-25f"]


class Subject(NamedTuple):
    build: Build
    public_bytes: int
    """Those at the start of the engine's memory."""
    session: Callable
    """Takes a rig, the set and a number for its secrets. Yields the name of each step after it."""

    def start(self, defect=None, edit=None, **options):
        """A rig with this defect of the firmware, and this edit of the cores' source."""
        memory = self.build.memory(BOARD.port_width)
        if edit:
            engine = defects.edited_engine(memory, (edit,))
        else:
            engine = engine_verilog(memory).read_text()
        with defects.in_firmware(defect):
            rig = SocRig(self.build.params, self.build.profile, BOARD.name, engine, **options)
        rig.banner = rig.until_prompt()
        return rig


def _exchange(rig, params, k):
    """Only the first set's ciphertext is valid."""
    seed, random = map(Random(k).randbytes, (params.seed_bytes, params.random_bytes))
    keys = kem.keygen(params, seed)
    sent = kem.encapsulate(params, keys.public_key, random)
    ciphertext = bytes([sent.ciphertext[0] ^ k]) + sent.ciphertext[1:]
    secret = kem.decapsulate(params, keys.secret_key, ciphertext)

    assert "cycles" in rig.command(f"keygen {seed.hex()}")
    yield "console: make a key"
    assert "crc32" in rig.command("export sk")
    yield "console: export the key"
    assert "imported" in rig.paste("import sk", as_export(keys.secret_key, f"{params.name} SECRET"))
    yield "console: import the key"
    assert secret.hex() in rig.paste("decap", as_export(ciphertext, params.name, " CIPHERTEXT"))
    yield "console: use the key"
    assert "wiped" in rig.command("zeroize")
    yield "console: zeroize"

    with rig.device() as device:
        made = device.keygen(params, seed)
        assert (made.public_key, made.secret_key) == keys
        yield "host: keygen"
        assert device.encap(keys.public_key, params, random).shared_secret == sent.shared_secret
        yield "host: encap"
        assert device.decap(keys.secret_key, ciphertext, params).shared_secret == secret
        yield "host: decap"


def _signing(rig, params, k):
    seed = Random(k).randbytes(params.seed_bytes)
    signature = signatures.sign(params, seed, 0, b"a")
    assert "cycles" in rig.command(f"keygen {seed.hex()}")
    yield "console: make a key"
    assert "next index" in rig.command("index 0")
    assert exported(rig.command("sign 61")) == signature
    yield "console: use the key"
    assert "wiped" in rig.command("zeroize")
    yield "console: zeroize"

    with rig.device() as device, TemporaryDirectory() as folder:
        key = Path(folder, "key")
        key.write_bytes(device.keygen(params, seed).secret_key)
        yield "host: keygen"
        assert device.sign(key, b"a").signature == signature
        yield "host: sign"


_FRODO, _XMSS = frodo.TOY_SETS["FrodoKEM-32-SHAKE"], xmss.TOY_SETS["XMSS-SHA2_2_256"]
SUBJECTS = {
    "frodo": Subject(
        Build(_FRODO, replace(SMALL, masked=True)), _FRODO.public_key_bytes, _exchange
    ),
    "xmss": Subject(Build(_XMSS, Profile("toy", 10, 32)), key_and_tree_bytes(_XMSS), _signing),
}
