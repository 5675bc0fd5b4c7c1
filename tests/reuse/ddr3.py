"""A target's default engine, simulated on LiteDRAM's model of the target's own DDR3 chip."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from litepqc.soc.fpga.room import Wish, choose_builds
from litepqc.soc.stock.chips import room
from litepqc.soc.toolchain import bios
from litepqc.soc.toolchain.cache import silent
from litepqc.soc.toolchain.firmware import build_firmware
from litepqc.sw.host import Device
from litepqc.sw.host.schemes import find_set
from litepqc.sw.host.schemes.mceliece import kat
from tests.reuse.stock import StockSimulator, target_and_memory
from tests.sw.lines import PROMPT, litex_term

WITH_DDR3 = {
    "ecpix5": ("lambdaconcept_ecpix5", "mceliece348864f", 75e6),
    "orangecrab": ("gsd_orangecrab", "mceliece348864f", 56e6),
    "ecpix5-460896": ("lambdaconcept_ecpix5", "mceliece460896f", 75e6),
}


def exchange(target, name, hz):
    """The default profile, the first record of the known answers, and each operation's result."""
    params, (soc, memory) = find_set(name), target_and_memory(target, device="85F", sys_clk_freq=hz)
    [build] = choose_builds(room(soc, target), [Wish(params)])
    compiler = bios.environment(silent) | {"LITEX_ENV_CC_TRIPLE": bios.TRIPLE}
    with TemporaryDirectory() as folder, patch.dict(os.environ, compiler):
        simulator = StockSimulator(params, build.profile, Path(folder), memory=memory)
        firmware = build_firmware(Path(folder, "software", "include"), silent, kernel=True)
        with simulator:
            with litex_term(
                simulator.port, "--kernel", firmware / "firmware.bin", "--safe"
            ) as line:
                line.read_until(PROMPT)
            with Device(simulator.port, timeout=300) as device:
                return build.profile, *_first_record(device, params)


def _first_record(device, params):
    made, size = {}, params.code.draw_bytes

    def keygen(seed):
        made["keygen"] = keys = device.keygen(params, seed)
        return keys.public_key, keys.secret_key

    def encap(key, random):
        rejected = device.encap(key, params, random).attempts - 1
        made["encap"] = sent = device.encap(key, params, random[rejected * size :][:size])
        return sent.ciphertext, sent.shared_secret

    record = kat.record(params, keygen, encap)
    made["decap"] = device.decap(record.sk, record.ct, params)
    return record, made
