"""Builds some targets of litex-boards, simulates those with DDR3, and rewrites docs/targets.md."""

import argparse
import json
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
from tests.figures import tables
from tests.figures.results import KEPT, ROOT, result
from tests.reuse.stock import StockSimulator, target_and_memory
from tests.sw.lines import PROMPT, litex_term

WITH_DDR3 = {
    "ecpix5": ("lambdaconcept_ecpix5", "mceliece348864f", 75e6),
    "orangecrab": ("gsd_orangecrab", "mceliece348864f", 56e6),
    "ecpix5-460896": ("lambdaconcept_ecpix5", "mceliece460896f", 75e6),
}
BUILDS = {
    name: f"--target {target} --params {params} -- --device 85F --sys-clk-freq {hz / 1e6:g}e6"
    for name, (target, params, hz) in WITH_DDR3.items()
} | {
    "tang-nano": "--target sipeed_tang_nano_20k --params mceliece348864f --operations encap,decap "
    "-- --cpu-variant minimal"
}


def exchange(target, name, hz):
    """The default profile's name, and its cycles for the known answer, which must be right."""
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
                return {"profile": build.profile.name, **_known_answer(device, params)}


def _known_answer(device, params):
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
    assert (record.digest, made["decap"].shared_secret) == (kat.PUBLISHED[params.name], record.ss)
    assert made["keygen"].attempts == 1
    return {name: each.cycles for name, each in made.items()}


def simulated(name, reuse):
    path = ROOT / KEPT / f"ddr3-{name}.json"
    if not (reuse and path.exists()):
        path.write_text(json.dumps(exchange(*WITH_DDR3[name])))
    return json.loads(path.read_text())


def times_table(names, reuse):
    rows = []
    for name in filter(WITH_DDR3.get, names):
        (target, params, hz), cycles = WITH_DDR3[name], simulated(name, reuse)
        times = (1e3 * cycles[operation] / hz for operation in tables.OPERATIONS)
        rows.append([f"`{target}`", params, f"{hz / 1e6:g}", *times])
    header = ["Target", "Set", "MHz", "Key generation", "Encapsulation", "Decapsulation"]
    return tables.table(header, rows, labels=2)


def builds_table(names, reuse):
    rows = []
    for name in names:
        built = result(
            f"target-{name}", f"build --output {KEPT}/target-{name} {BUILDS[name]}", reuse
        )
        assert name not in WITH_DDR3 or built["profile"] == simulated(name, True)["profile"]
        figures = built["luts"], built["block_rams"], f"{built['mhz']:.1f}"
        rows.append([f"`{BUILDS[name]}`", *figures, round(built["seconds"] / 60)])
    return tables.table(
        ["Options of `build`", "LUTs", "Block RAMs", "Meets, MHz", "Minutes"], rows, labels=1
    )


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.figures.targets", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"default: {', '.join(BUILDS)}")
    parser.add_argument("--reuse", action="store_true", help="skip the runs in build/bench")
    options, page = parser.parse_args(), ROOT / "docs" / "targets.md"
    names = options.rows or BUILDS
    found = {
        "ddr3": times_table(names, options.reuse),
        "targets": builds_table(names, options.reuse),
    }
    page.write_text(tables.fill(page.read_text(), found))


if __name__ == "__main__":
    main()
