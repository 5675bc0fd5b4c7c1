"""The SoCs that the promises are checked on, and a session of every command with a secret."""

from contextlib import nullcontext
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from litepqc.cores.build import Build
from litepqc.cores.mceliece.codes import find_set
from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.cores.mceliece.profiles import PROFILES
from litepqc.cores.scheme import Kem
from litepqc.cores.schemes import scheme_of
from litepqc.soc.fpga.boards import BOARDS
from tests.rigs.network import NetworkRig
from tests.rigs.soc import SocRig
from tests.sw.lines import as_export, exported
from tests.trust import defects, designs, network_defects
from tests.trust.subjects import SUBJECTS

LINE_CHARACTERS = 767


class Soc(NamedTuple):
    build: Build
    board: str | None
    ethernet: bool = False

    @property
    def params(self):
        return self.build.params

    @property
    def subject(self):
        return SUBJECTS[self.build.scheme.name]

    @property
    def memory(self):
        return self.build.memory(self.board and BOARDS[self.board].port_width)

    @property
    def layout(self):
        return self.build.scheme.buffers(self.memory)

    @property
    def public_bytes(self):
        """Those at the start of the engine's memory."""
        return self.layout.rows * self.layout.row_stride + self.layout.state_bytes

    def start(self, defect=None, **options):
        """A rig with this defect of the engine, the network or the firmware, if any."""
        if self.ethernet:
            return self._start_with_ethernet(defect, **options)
        edits = self.subject.edits(defect)
        engine = designs.verilog(self.memory, edits)
        with defects.in_firmware(None if edits else defect):
            rig = SocRig(self.params, self.build.profile, self.board, engine, **options)
        if edits:
            defects.switch(rig, defect, self.subject.defects)
        rig.banner = rig.until_prompt()
        return rig

    def _start_with_ethernet(self, defect, **options):
        edit, in_port = network_defects.FIRMWARE.get(defect), defect in network_defects.DEFECTS
        change = network_defects.put_in if in_port else str
        hardware = self.params, self.build.profile, self.board, designs.verilog(self.memory)
        with defects.in_edited_firmware(edit) if edit else nullcontext():
            rig = NetworkRig(*hardware, ethernet=change, **options)
        if in_port:
            network_defects.switch(rig, defect)
        rig.banner = rig.until_prompt()
        return rig


TOYS = {name: Soc(subject.build, "ulx3s-25f") for name, subject in SUBJECTS.items()}
TOY = TOYS["mceliece"]
WITH_DDR3 = Soc(Build(find_set("m=6,t=4,n=56f"), PROFILES["small"]), "ecpix5-85f")
WITH_ETHERNET = Soc(TOY.build, None, ethernet=True)
FAST = Soc(Build(PARAMETER_SETS["mceliece348864f"], PROFILES["fast"]), None)
BOARD = Soc(Build(PARAMETER_SETS["mceliece348864f"], PROFILES["small"]), "colorlight-i5")


def session(rig, soc, k):
    """Works with the k-th set of secrets, and yields the name of each step after it.

    The names of those that leave a key in the engine end in "key".
    """
    assert "mixed in" in rig.command(f"entropy {Random(k).randbytes(32).hex()}")
    yield "console: entropy for a key"
    assert "cycles" in rig.command(f"keygen {soc.subject.seed(soc.params, k).hex()}")
    yield "console: make a key"
    yield from (_exchange if isinstance(soc.build.scheme, Kem) else _signing)(rig, soc, k)


def _copying(rig, params, key):
    assert "crc32" in rig.command("export sk")
    yield "console: export the key"
    pasted = as_export(key.secret_key, f"{params.name} SECRET")
    assert "imported" in rig.paste(SUBJECTS[scheme_of(params).name].importing, pasted)
    yield "console: import the key"


def _exchange(rig, soc, k):
    subject, params = soc.subject, soc.params
    seed, key = subject.seed(params, k), subject.key(params, k)
    (_, random, sent), (_, ciphertext, secret) = subject.uses(params, key, k)

    yield from _copying(rig, params, key)
    if len(line := f"decap {ciphertext.hex()}") <= LINE_CHARACTERS:
        assert secret.hex() in rig.command(line)
    else:
        assert secret.hex() in rig.paste("decap", as_export(ciphertext, params.name, " CIPHERTEXT"))
    assert "ready" in rig.command("info")  # Or the ciphertext would stay for the up arrow.
    yield "console: use the key"
    assert "wiped" in rig.command("zeroize")
    yield "console: zeroize"

    with rig.device() as device:
        made = device.keygen(params, seed)
        assert (made.public_key, made.secret_key) == key[:2]
        yield "host: keygen"
        made = device.encap(key.public_key, params, random)
        assert made.ciphertext + made.shared_secret == sent
        yield "host: encap"
        assert device.decap(key.secret_key, ciphertext, params).shared_secret == secret
        yield "host: decap"
        device.keygen_kept(params, seed)
        device.lock()
        assert device.decap_kept(ciphertext, params).shared_secret == secret
        yield "host: use a kept key"
        device.zeroize()
        yield "host: zeroize"


def _signing(rig, soc, k):
    subject, params = soc.subject, soc.params
    seed, key = subject.seed(params, k), subject.key(params, k)
    drawn = soc.build.scheme.random_bytes(params)
    if drawn:
        [(_, given, signature)] = subject.uses(params, key, k)
        random, message = given[:drawn], given[drawn:]
    else:
        random, message, signature = None, b"a", subject.sign(params, key, b"a")

    if soc.build.scheme.indices(params):
        assert "next index" in rig.command("index 0")
    else:
        yield from _copying(rig, params, key)
    if not drawn:  # The console cannot supply those bytes, and so its time would vary.
        assert exported(rig.command("sign 61")) == signature
        yield "console: use the key"
    assert "wiped" in rig.command("zeroize")
    yield "console: zeroize"

    with rig.device() as device, TemporaryDirectory() as folder:
        path = Path(folder, "key")
        path.write_bytes(device.keygen(params, seed).secret_key)
        yield "host: keygen"
        has_index = soc.build.scheme.indices(params)
        signed = device.sign(path if has_index else key.secret_key, message, params, random=random)
        assert signed.signature == signature
        yield "host: sign"
