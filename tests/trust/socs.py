"""The SoCs that the promises are checked on, and a session of every command with a secret."""

from typing import NamedTuple

from litepqc.cores.mceliece.params import PARAMETER_SETS, ParameterSet
from litepqc.cores.mceliece.profiles import PROFILES, Profile
from litepqc.cores.mceliece.scheme import memory_map
from litepqc.soc.fpga.boards import BOARDS
from tests import toys
from tests.rigs.soc import SocRig
from tests.sw.lines import as_export
from tests.trust import cases, defects, designs


class Soc(NamedTuple):
    params: ParameterSet
    profile: Profile
    board: str | None

    @property
    def memory(self):
        width = self.board and BOARDS[self.board].port_width
        return memory_map(self.params.code, self.profile, width)

    def start(self, defect=None, **options):
        """A rig with this defect of the engine or of the firmware, if any."""
        in_engine = defect in defects.ENGINE
        engine = designs.verilog(self.memory, defects.all_engine_defects() if in_engine else ())
        with defects.in_firmware(defect):
            rig = SocRig(*self, engine, **options)
        if in_engine:
            defects.switch_on(rig, defect)
        rig.banner = rig.until_prompt()
        return rig


TOY = Soc(cases.form(toys.CODES["m7"], "pcf"), toys.PROFILES["narrow"], "ulx3s-25f")
FAST = Soc(PARAMETER_SETS["mceliece348864f"], PROFILES["fast"], None)
BOARD = Soc(PARAMETER_SETS["mceliece348864f"], PROFILES["small"], "colorlight-i5")


def session(rig, params, k):
    """Works with the k-th set of secrets, and yields the name of each step after it.

    The names of those that leave a key in the engine end in "key". The ciphertexts of the first
    set are valid, and the others' are not.
    """
    seed, draw = cases.seeds(params, k + 1)[k], cases.draws(params.code, k + 1)[k]
    pair = cases.keygen(params, seed)
    sent = cases.encap(params, pair.public_key, draw)
    ciphertext = [sent.ciphertext, *cases.forgeries(params, pair.public_key)[::-1]][k]
    secret = cases.decap(params, pair.secret_key, ciphertext)

    assert "mixed in" in rig.command(f"entropy {secret.hex()}")
    yield "console: entropy for a key"
    assert "attempts: 1" in rig.command(f"keygen {seed.hex()}")
    yield "console: make a key"
    assert "crc32" in rig.command("export sk")
    yield "console: export the key"
    pasted = as_export(pair.secret_key, f"{params.name} SECRET")
    assert "imported: " in rig.paste("import sk", pasted)
    yield "console: import the key"
    assert secret.hex() in rig.command(f"decap {ciphertext.hex()}")
    assert "ready" in rig.command("info")  # Or the ciphertext would stay for the up arrow.
    yield "console: use the key"
    assert "wiped" in rig.command("zeroize")
    yield "console: zeroize"

    with rig.device() as device:
        keys = device.keygen(params, seed)
        assert (keys.public_key, keys.secret_key) == pair[:2]
        yield "host: keygen"
        assert device.encap(pair.public_key, params, draw).shared_secret == sent.shared_secret
        yield "host: encap"
        assert device.decap(pair.secret_key, ciphertext, params).shared_secret == secret
        yield "host: decap"
        device.keygen_kept(params, seed)
        device.lock()
        assert device.decap_kept(ciphertext, params).shared_secret == secret
        yield "host: use a kept key"
        device.zeroize()
        yield "host: zeroize"
