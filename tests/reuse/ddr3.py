"""A target's default engine, simulated on LiteDRAM's model of the target's own DDR3 chip.

`python -m tests.reuse.ddr3` rewrites the table of those times.
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from litepqc.soc.fpga.sharing import EngineRequest, choose_builds
from litepqc.soc.targets.chips import chip_left_by
from litepqc.soc.toolchain import bios
from litepqc.soc.toolchain.cache import silent
from litepqc.soc.toolchain.firmware import build_firmware
from litepqc.sw.figures import tables, targets
from litepqc.sw.host import Device
from litepqc.sw.host.known_answers.kems import case_of
from litepqc.sw.host.schemes import find_set
from litepqc.sw.host.schemes.mceliece import kat
from tests.reuse.stock import StockSimulator, target_and_memory
from tests.sw.lines import PROMPT, litex_term

ORANGECRAB = "gsd_orangecrab", "mceliece348864f", 48e6


def exchange(target, name, hz):
    """The first record of the known answers, and each operation's result."""
    params, (soc, memory) = find_set(name), target_and_memory(target, device="85F", sys_clk_freq=hz)
    [build] = choose_builds(chip_left_by(soc, target), [EngineRequest(params)])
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
                return _first_record(device, params)


def _first_record(device, params):
    made, size = {}, params.code.draw_bytes

    def keygen(seed):
        made["keygen"] = keys = device.keygen(params, seed)
        return keys.public_key, keys.secret_key

    def encap(key, random):
        rejected = device.encap(key, params, random).attempts - 1
        made["encap"] = sent = device.encap(key, params, random[rejected * size :][:size])
        return sent.ciphertext, sent.shared_secret

    record = case_of(params, keygen, encap)
    made["decap"] = device.decap(record.sk, record.ct, params)
    return record, made


def main():
    target, name, hz = ORANGECRAB
    record, made = exchange(target, name, hz)
    assert (record.digest, made["keygen"].attempts) == (kat.PUBLISHED[name], 1)
    times = (1e3 * made[operation].cycles / hz for operation in tables.OPERATIONS)
    header = ["Target", "Set", "MHz", "Key generation", "Encapsulation", "Decapsulation"]
    table = tables.table(header, [[f"`{target}`", name, f"{hz / 1e6:g}", *times]], labels=2)
    tables.rewrite(targets.PAGE, {"ddr3": table})


if __name__ == "__main__":
    main()
