"""Keeps the import paths of version 0.1.0 working.

An old path gives the same module object as the new one, so enums, `isinstance` and pickles hold.
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

MODULES = {
    "cores.activity": "cores.mceliece.activity",
    "cores.benes": "cores.mceliece.ordering.benes",
    "cores.berlekamp_massey": "cores.mceliece.decoding.berlekamp_massey",
    "cores.bit_ram": "cores.common.bit_ram",
    "cores.codes": "cores.mceliece.codes",
    "cores.control_bits": "cores.mceliece.ordering.control_bits",
    "cores.dma": "cores.common.dma",
    "cores.fft": "cores.mceliece.decoding.fft",
    "cores.fft_butterflies": "cores.mceliece.decoding.fft_butterflies",
    "cores.fft_radix": "cores.mceliece.decoding.fft_radix",
    "cores.gf": "cores.mceliece.field.gf",
    "cores.gf2": "cores.mceliece.gf2",
    "cores.gf2.factorizer": "cores.mceliece.gf2.factorizer",
    "cores.gf2.geometry": "cores.mceliece.gf2.geometry",
    "cores.gf2.loader": "cores.mceliece.gf2.loader",
    "cores.gf2.reducer": "cores.mceliece.gf2.reducer",
    "cores.gf2.strip": "cores.mceliece.gf2.strip",
    "cores.gf2.systemizer": "cores.mceliece.gf2.systemizer",
    "cores.gf2.window": "cores.mceliece.gf2.window",
    "cores.gf_vector": "cores.mceliece.field.gf_vector",
    "cores.gfm_systemizer": "cores.mceliece.field.gfm_systemizer",
    "cores.health": "cores.common.health",
    "cores.inverter": "cores.mceliece.field.inverter",
    "cores.karatsuba": "cores.mceliece.field.double_step",
    "cores.keccak": "cores.hashes.keccak",
    "cores.keccak_serial": "cores.hashes.keccak_serial",
    "cores.keccak_tiny": "cores.hashes.keccak_tiny",
    "cores.kem.buffers": "cores.engine.buffers",
    "cores.kem.decapsulation": "cores.mceliece.decapsulation",
    "cores.kem.encapsulation": "cores.mceliece.encapsulation",
    "cores.kem.encapsulator": "cores.mceliece.encapsulator",
    "cores.kem.engine": "cores.mceliece.engine",
    "cores.kem.generator": "cores.engine.generator",
    "cores.kem.hasher": "cores.engine.hasher",
    "cores.kem.interface": "cores.mceliece.interface",
    "cores.kem.key_generation": "cores.mceliece.key_generation",
    "cores.kem.key_loading": "cores.mceliece.key_loading",
    "cores.kem.machine": "cores.mceliece.machine",
    "cores.kem.mover": "cores.engine.mover",
    "cores.kem.program": "cores.engine.program",
    "cores.kem.store": "cores.engine.store",
    "cores.kem.supervisor": "cores.engine.supervisor",
    "cores.memory_port": "cores.common.memory_port",
    "cores.merge": "cores.mceliece.ordering.merge",
    "cores.niederreiter": "cores.mceliece.niederreiter",
    "cores.niederreiter.columns": "cores.mceliece.niederreiter.columns",
    "cores.niederreiter.decryptor": "cores.mceliece.niederreiter.decryptor",
    "cores.niederreiter.encryptor": "cores.mceliece.niederreiter.encryptor",
    "cores.niederreiter.error_positions": "cores.mceliece.niederreiter.error_positions",
    "cores.niederreiter.error_vector": "cores.mceliece.niederreiter.error_vector",
    "cores.niederreiter.fixed_weight": "cores.mceliece.niederreiter.fixed_weight",
    "cores.niederreiter.irreducible": "cores.mceliece.niederreiter.irreducible",
    "cores.niederreiter.key_generator": "cores.mceliece.niederreiter.key_generator",
    "cores.niederreiter.key_port": "cores.mceliece.niederreiter.key_port",
    "cores.niederreiter.matgen": "cores.mceliece.niederreiter.matgen",
    "cores.niederreiter.private_key": "cores.mceliece.niederreiter.private_key",
    "cores.params": "cores.mceliece.params",
    "cores.poly": "cores.mceliece.field.poly",
    "cores.profiles": "cores.mceliece.profiles",
    "cores.ram": "cores.common.ram",
    "cores.records": "cores.mceliece.gf2.records",
    "cores.roots": "cores.mceliece.decoding.roots",
    "cores.scratch": "cores.common.scratch",
    "cores.shake": "cores.hashes.shake",
    "cores.shuffle": "cores.mceliece.ordering.shuffle",
    "cores.sort": "cores.mceliece.ordering.sort",
    "cores.streams": "cores.common.streams",
    "cores.syndrome": "cores.mceliece.decoding.syndrome",
    "cores.wipe": "cores.common.wipe",
    "sage_ref.benes": "sage_ref.mceliece.benes",
    "sage_ref.berlekamp_massey": "sage_ref.mceliece.berlekamp_massey",
    "sage_ref.control_bits": "sage_ref.mceliece.control_bits",
    "sage_ref.fft": "sage_ref.mceliece.fft",
    "sage_ref.fields": "sage_ref.mceliece.fields",
    "sage_ref.gf": "sage_ref.mceliece.gf",
    "sage_ref.gf2_systemizer": "sage_ref.mceliece.gf2_systemizer",
    "sage_ref.gfm_systemizer": "sage_ref.mceliece.gfm_systemizer",
    "sage_ref.irreducible": "sage_ref.mceliece.irreducible",
    "sage_ref.kem": "sage_ref.mceliece.kem",
    "sage_ref.niederreiter": "sage_ref.mceliece.niederreiter",
    "sage_ref.poly": "sage_ref.mceliece.poly",
    "sage_ref.private_key": "sage_ref.mceliece.private_key",
    "sage_ref.roots": "sage_ref.mceliece.roots",
    "sage_ref.shuffle": "sage_ref.mceliece.shuffle",
    "sage_ref.sort": "sage_ref.mceliece.sort",
    "sage_ref.syndrome": "sage_ref.mceliece.syndrome",
    "soc.accelerator": "soc.schemes.mceliece.peripheral",
    "soc.area": "soc.fpga.area",
    "soc.bitstream": "soc.fpga.bitstream",
    "soc.board_target": "soc.fpga.board_target",
    "soc.boards": "soc.fpga.boards",
    "soc.cache": "soc.toolchain.cache",
    "soc.conda": "soc.toolchain.conda",
    "soc.ecp5": "soc.fpga.ecp5",
    "soc.engine_source": "soc.schemes.mceliece.engine_source",
    "soc.export.samples": "soc.schemes.mceliece.samples",
    "soc.export.trials": "soc.schemes.mceliece.trials",
    "soc.firmware": "soc.toolchain.firmware",
    "soc.fit": "soc.fpga.fit",
    "soc.memory": "soc.peripherals.memory",
    "soc.noise": "soc.peripherals.noise",
    "soc.queue": "soc.peripherals.queue",
    "soc.sdram": "soc.peripherals.sdram",
    "soc.self_test": "soc.schemes.mceliece.self_test",
    "soc.serial_port": "soc.peripherals.serial_port",
    "soc.simulated_target": "soc.sim.simulated_target",
    "soc.simulator": "soc.sim.simulator",
    "soc.tools": "soc.toolchain.tools",
    "soc.verilator": "soc.sim.verilator",
    "soc.wrapper": "soc.fpga.engine_alone",
    "sw.host.armour": "sw.host.keyfiles.armour",
    "sw.host.cli.bare": "sw.host.cli.niederreiter",
    "sw.host.cli.keeping": "sw.host.cli.device_state",
    "sw.host.cli.common": "sw.host.cli.choices",
    "sw.host.contents": "sw.host.keyfiles.file_kinds",
    "sw.host.files": "sw.host.keyfiles.files",
    "sw.host.formats": "sw.host.keyfiles.formats",
    "sw.host.frames": "sw.host.wire.frames",
    "sw.host.inputs": "sw.host.keyfiles.readers",
    "sw.host.kat": "sw.host.schemes.mceliece.kat",
    "sw.host.key_info": "sw.host.keyfiles.key_info",
    "sw.host.line": "sw.host.wire.line",
    "sw.host.link": "sw.host.wire.link",
    "sw.host.service": "sw.host.session",
    "sw.host.sizes": "sw.host.schemes.mceliece.parameter_sets",
    "sw.host.staging": "sw.host.keyfiles.staging",
    "sw.host.steps": "sw.host.schemes.mceliece.client",
    "sw.host.text": "sw.host.keyfiles.text",
}

NAMES = {
    "cores.activity": {
        "Port": "cores.common.profiling:Port",
        "show": "cores.common.profiling:show",
    },
    "cores.codes": {"first_field": "cores.mceliece.field.gf:Field.of_degree"},
    "cores.gf": {"any_of": "cores.common.bits:any_of"},
    "cores.kem.engine": {"Routines": "cores.engine.shell:Routines"},
    "cores.kem.hasher": {"Prefix": "cores.mceliece.prefixes:Prefix"},
    "cores.kem.interface": {
        "ALIGNMENT": "cores.engine.contract:ALIGNMENT",
        "engine_signature": "cores.mceliece.contract:engine_signature",
    },
    "cores.kem.machine": {
        "Core": "cores.engine.machine:Core",
        "Machine": "cores.mceliece.machine:KemMachine",
    },
    "cores.kem.supervisor": {"time_limit": "cores.mceliece.limits:longest_limit"},
    "cores.params": {"require_power_of_two": "cores.common.bits:require_power_of_two"},
    "cores.streams": {"count": "cores.common.streams:increment"},
    "soc.bitstream": {"Report": "soc.fpga.bitstream:BuildReport"},
    "soc.cache": {"Progress": "soc.toolchain.cache:Announce"},
    "soc.ecp5": {"SEED": "soc.fpga.defaults:SEED"},
    "soc.engine_source": {"code_name": "cores.mceliece.params:ParameterSet.code_name.fget"},
    "soc.export.samples": {"sliced": "cores.mceliece.sim.words:sliced"},
    "soc.export.trials": {"blocks": "soc.schemes.mceliece.catalogue:blocks"},
    "sw.host.cli.common": {
        "made": "sw.host.cli.reporting:made",
        "report": "sw.host.cli.reporting:report",
    },
    "sw.host.contents": {"Kind": "sw.host.keyfiles.file_kinds:FileKind"},
    "sw.host.frames": {"Kind": "sw.host.wire.frames:FrameKind"},
    "sw.host.kat": {
        "Drbg": "sw.host.known_answers.records:Drbg",
        "records": "sw.host.known_answers.hardware:first_records",
    },
    "sw.host.service": {
        "Outcome": "sw.host.schemes.client:Outcome",
        "Progress": "sw.host.session:ProgressCallback",
        "Service": "sw.host.schemes.mceliece.client:McElieceClient",
    },
    "sw.host.sizes": {
        name: f"sw.host.schemes.matching:{name}"
        for name in ("for_public_key", "for_secret_key", "sets_with_secret_key")
    },
    "sw.host.steps": {
        name: f"sw.host.schemes.mceliece.client:McElieceClient.{name}"
        for name in ("generate", "encapsulate", "keygen", "ok")
    },
}
"""What has left a module or been renamed. An import by the old path puts it back."""


class _Finder:
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        package, _dot, path = name.partition(".")
        loader: Any = self
        return ModuleSpec(name, loader) if package == "litepqc" and path in MODULES else None

    def create_module(self, spec: ModuleSpec) -> None:
        """Python's own empty module will do, since the next step replaces it."""

    def exec_module(self, stand_in: ModuleType) -> None:
        path = stand_in.__name__.removeprefix("litepqc.")
        sys.modules[stand_in.__name__] = module = import_module(f"litepqc.{MODULES[path]}")
        for name, place in NAMES.get(path, {}).items():
            vars(module).setdefault(name, resolve_name(f"litepqc.{place}"))


_FINDER: Any = _Finder()


def install() -> None:
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)
