"""Which codes fit which boards, known without waiting for synthesis."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import cast

from litepqc.cores.build import Build
from litepqc.cores.errors import NoRoomError
from litepqc.cores.mceliece.interface import KEM, Operation
from litepqc.cores.mceliece.params import CODES, Code, ParameterSet
from litepqc.cores.mceliece.profiles import SMALL, Profile
from litepqc.cores.mceliece.scheme import MCELIECE
from litepqc.soc.engine_verilog import SHARED_CORES
from litepqc.soc.fpga import routed
from litepqc.soc.fpga.boards import Chip
from litepqc.soc.fpga.fit import Fit
from litepqc.soc.schemes.mceliece.exploration import explore
from litepqc.soc.schemes.mceliece.prediction import constants
from litepqc.soc.schemes.mceliece.prediction.logic import predict_size
from litepqc.soc.toolchain.cache import cached, code_version

CORES = {
    "hasher": "SHAKE256",
    "key_generator.sorter": "Sorter",
    "key_generator.irreducible": "Goppa polynomial",
    "key_generator.matgen.columns": "Column generator",
    "key_generator.matgen.systemizer": "GF(2) systemizer",
    "records": "Records",
    "key_generator.control_bits": "Control bits",
    "network": "Beneš network",
    "scratch": "Shared RAMs",
    "key": "Private key's tables",
    "key.fft": "FFT",
    "sampler": "Fixed-weight sampler",
    "encryptor": "Encryptor",
    "decryptor.syndrome": "Syndromes",
    "decryptor.locator": "Berlekamp-Massey",
    "decryptor.roots": "Root collector",
    "masked": "Masked decapsulation",
    "masks": "Generator of masks",
    "": "Sequencers, buffers and memory port",
}


def best_profile(chip: Chip, code: Code, operations: tuple[Operation, ...] = KEM) -> Profile:
    """The profile that `explore` finds. If none fits a standard code, that is a `NoRoomError`."""

    def build(folder: Path) -> None:
        best = explore(chip, code, operations=operations).best
        (folder / "best.json").write_text(json.dumps(asdict(best.profile)))

    versions = code_version(*SHARED_CORES, MCELIECE.package), code_version("litepqc.soc")
    limits = chip.title, chip.luts, chip.taken_luts, chip.block_rams, chip.port_width
    key = [limits, code, operations, constants.FILE, routed.FILE, versions]
    try:
        return Profile(**json.loads((cached("best", key, build) / "best.json").read_text()))
    except NoRoomError:
        if code in CODES.values():
            raise
        return SMALL


class _SearchingFit(Fit):
    """A code that is not in the standard is left to synthesis, so that any can be simulated."""

    def best(self, chip: Chip, least: Build) -> Profile:
        return best_profile(chip, cast("ParameterSet", least.params).code, least.operations)

    def refusal(self, chip: Chip, build: Build) -> str:
        reason = super().refusal(chip, build)
        is_standard = cast("ParameterSet", build.params).code in CODES.values()
        return f"{reason}. Without --profile, the best is chosen" if reason and is_standard else ""


FIT = _SearchingFit(MCELIECE, predict_size, cores=CORES)
