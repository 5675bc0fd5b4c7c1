"""bench: cycles and area, beside those of other designs."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from litepqc.sw.host.cli.options import (
    BOARD,
    ETHERNET,
    JSON,
    PLACER_SEED,
    PROFILE,
    board_of,
    command,
    flag,
    option,
    timing,
)
from litepqc.sw.host.cli.reporting import report
from litepqc.sw.host.errors import InputError


@command(
    "measure cycles and area, and compare with published designs and with software",
    option("--params", "SET", "default: %(default)s", default="mceliece348864"),
    PROFILE,
    BOARD,
    timing(),
    ETHERNET,
    flag("--area", "also synthesize, and size each core"),
    option("--route", "DIR", "also place and route the engine on an ECP5-85F", type=Path),
    PLACER_SEED,
    flag("--blocks", "also time the sort, the FFT and other blocks alone"),
    JSON,
)
def bench(options: Namespace) -> None:
    from litepqc.cores.build import Build
    from litepqc.cores.scheme import KemSet
    from litepqc.cores.schemes import scheme_of
    from litepqc.soc.fpga.engine_alone import route_engine
    from litepqc.sw.host.bench import synthesis
    from litepqc.sw.host.bench.kem import KemRun
    from litepqc.sw.host.bench.probe import simulate
    from litepqc.sw.host.bench.report import Report
    from litepqc.sw.host.bench.signer import SignerRun
    from litepqc.sw.host.bench.waited import measure_waits
    from litepqc.sw.host.cli.choices import FIRST_BUILD, profile_for
    from litepqc.sw.host.progress import Progress
    from litepqc.sw.host.schemes import find_set, first_scheme, host_part, only_kem

    params = find_set(options.params)
    if options.ethernet and not isinstance(params, KemSet):
        raise InputError("bench --ethernet times a key exchange, so it needs a KEM's set")
    profile = profile_for(options, params)
    settings = {"clock_hz": options.clock, "sdram_rate": options.sdram_rate}
    settings["ethernet"] = options.ethernet
    board = board_of(options)
    memory = Build(params, profile).memory(board and board.port_width)
    usual = KemRun if isinstance(params, KemSet) else SignerRun
    kind: Any = getattr(host_part(scheme_of(params), "bench"), "RUN", usual)
    alone = options.blocks and (
        host_part(scheme_of(params), "blocks") or host_part(first_scheme(), "blocks")
    )

    with Progress() as progress:
        # Before the simulation, which is not cached and would be lost if yosys were missing.
        routed = options.route and route_engine(
            memory, options.route, options.placer_seed, progress
        )
        cores = synthesis.sizes(memory, progress) if options.area else None
        progress.preface = FIRST_BUILD
        with simulate(params, profile, options.board, progress, **settings) as probe:
            run = kind(probe, params)
            measured = run.measure(with_link=bool(board) and not options.ethernet)
            waited = measure_waits(probe, only_kem(params)) if options.ethernet else None
        blocks = alone.measure_blocks(progress) if alone else None
        progress("Comparing with other designs")
        found = Report(
            params, profile, board, measured, run.designs(), cores, routed, blocks, waited
        )
    report(options, found.text(), **found.fields())
