"""Measures the figures in docs/performance.md, and prints them as rows of its tables."""

import argparse
import random
import tempfile
from pathlib import Path

from litepqc.cores.params import CODES, PARAMETER_SETS
from litepqc.cores.profiles import PROFILES
from litepqc.soc import bitstream, fit
from litepqc.soc.boards import find_board
from litepqc.sw.host import Device, InputError


def cycles(code, profile, board):
    """One attempt at key generation, one draw of encapsulation, key loading and decapsulation."""
    name, rng = f"{code}f", random.Random(0)
    if board:
        profile = fit.choose_profile(board, CODES[code], PROFILES.get(profile)).name
    with Device.simulate(name, profile or "fast", board) as device:
        while (keys := device.keygen(name, rng.randbytes(32))).attempts > 1:
            pass
        while True:
            try:
                sent = device.encap(keys.public_key, name, rng.randbytes(CODES[code].draw_bytes))
                break
            except InputError:  # The draw was rejected.
                pass
        received = device.decap(keys.secret_key, sent.ciphertext)
        assert received.shared_secret == sent.shared_secret
        figures = keys.cycles, sent.cycles, received.load_cycles, received.cycles
        return device.info.profile, figures


def retries(code, profile, board):
    """What a failed attempt adds, on average over the first plain key that has any."""
    rng = random.Random(0)
    with Device.simulate(code, profile or "fast", board) as device:
        while (keys := device.keygen(code, rng.randbytes(32))).attempts == 1:
            pass
        once = device.keygen(code, keys.secret_key[:32])
        return device.info.profile, [(keys.cycles - once.cycles) // (keys.attempts - 1)]


def size(code, profile, board):
    """LUTs, flip-flops and block RAMs of the whole SoC after synthesis, whether or not it fits."""
    profile = PROFILES[profile or "fast"]
    with tempfile.TemporaryDirectory() as folder:
        found = bitstream.synthesize(
            find_board(board or "ulx3s-85f"), PARAMETER_SETS[code], profile, Path(folder)
        )
    return profile.name, (found.luts, found.flip_flops, found.block_rams)


def main():
    measures = {measure.__name__: measure for measure in (cycles, retries, size)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--codes", nargs="+", choices=CODES, default=CODES)
    parser.add_argument("--profile", choices=PROFILES)
    parser.add_argument("--board")
    options = parser.parse_args()
    for code in options.codes:
        profile, figures = measures[options.measure](code, options.profile, options.board)
        cells = [code, f"`{profile}`", *(f"{figure:,}" for figure in figures)]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
