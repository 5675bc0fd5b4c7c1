"""Which codes fit which boards, known without waiting for synthesis."""

import json
from dataclasses import asdict
from pathlib import Path

from litepqc.cores.errors import BuildError, NoRoomError, refusals
from litepqc.cores.mceliece.interface import KEM, Operation
from litepqc.cores.mceliece.params import CODES, Code, ParameterSet
from litepqc.cores.mceliece.profiles import PROFILES, SMALL, Profile
from litepqc.cores.mceliece.scheme import MCELIECE, memory_map
from litepqc.cores.scheme import Operations
from litepqc.soc.engine_verilog import SHARED_CORES
from litepqc.soc.fpga import routed
from litepqc.soc.fpga.boards import DOUBT, Chip, Size, find_board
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
    "": "Sequencers, buffers and memory port",
}


def _size(board: Chip, code: Code, profile: Profile, operations: tuple[Operation, ...]) -> Size:
    memory = memory_map(code, profile, board.port_width, operations)
    return refusals(profile, lambda: predict_size(memory))


def profiles_that_fit(
    board_name: str | Chip, code: Code, operations: tuple[Operation, ...] = KEM
) -> list[Profile]:
    """The named profiles with which `code` fits the board, fastest first."""
    board = find_board(board_name) if isinstance(board_name, str) else board_name
    sizes = {profile: _size(board, code, profile, operations) for profile in PROFILES.values()}
    return [
        profile
        for profile, size in sizes.items()
        if size.luts <= board.routable_luts and not size.lacks(board)
    ]


def choose_profile(
    board_name: str | Chip,
    code: Code,
    profile: Profile | None,
    operations: tuple[Operation, ...] = KEM,
) -> Profile:
    """`profile`, or else the best that fits. Raises `BuildError` if it plainly cannot fit.

    A code that is not in the standard is left to synthesis, so that any can be simulated.
    """
    board = find_board(board_name) if isinstance(board_name, str) else board_name
    if profile is None:
        try:
            return _best(board, code, operations)
        except NoRoomError:
            if code in CODES.values():
                raise
            return SMALL
    size = _size(board, code, profile, operations)
    plainly = size.luts > DOUBT * board.luts or size.block_rams > DOUBT * board.block_rams
    if plainly and code in CODES.values():
        fitting = profiles_that_fit(board, code, operations)
        advice = f"Profile {fitting[0].name} fits" if fitting else "No named profile fits"
        raise BuildError(
            f"this set does not fit {board.name} with profile {profile.name}: it needs about "
            f"{size.lacks(board)}. {advice}, and without --profile the best one is chosen."
        )
    return profile


def _best(board: Chip, code: Code, operations: tuple[Operation, ...]) -> Profile:
    def build(folder: Path) -> None:
        best = explore(board, code, operations=operations).best
        (folder / "best.json").write_text(json.dumps(asdict(best.profile)))

    versions = code_version(*SHARED_CORES, MCELIECE.package), code_version("litepqc.soc")
    room = board.name, board.luts, board.taken_luts, board.block_rams, board.port_width
    key = [room, code, operations, constants.FILE, routed.FILE]
    return Profile(
        **json.loads((cached("best", [*key, versions], build) / "best.json").read_text())
    )


class _SearchingFit(Fit):
    def that_fit(self, chip: Chip, params: ParameterSet, operations: Operations) -> list[Profile]:
        return profiles_that_fit(chip, params.code, operations)

    def choose(
        self, chip: Chip, params: ParameterSet, profile: Profile | None, operations: Operations
    ) -> Profile:
        return choose_profile(chip, params.code, profile, operations)


FIT = _SearchingFit(MCELIECE, predict_size, cores=CORES)
