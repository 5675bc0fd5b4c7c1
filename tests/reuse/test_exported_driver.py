"""The header, the driver and the device tree of `litepqc verilog --bus`, without LiteX."""

import mmap
import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from litepqc.cores.build import Build
from litepqc.cores.errors import BuildError
from litepqc.cores.mceliece.profiles import SMALL
from litepqc.cores.schemes import SCHEMES
from litepqc.sage_ref.xmss import signatures
from litepqc.soc.export.buses import BusEngine
from litepqc.soc.export.software import software
from litepqc.soc.schemes.mlkem.plain_model import exchange
from litepqc.soc.sim.verilator import toolchain
from litepqc.soc.toolchain import tools
from litepqc.soc.toolchain.cache import cached, silent
from litepqc.soc.toolchain.firmware import DRIVER
from litepqc.sw.host.cli import main
from litepqc.sw.host.schemes import find_set
from tests.programs import folder_of
from tests.reuse.test_driver import COUNTING
from tests.reuse.test_frodo import export
from tests.sw.kems import KEMS

HERE, slow = Path(__file__).parent, pytest.mark.slow
EXAMPLES = HERE.parents[1] / "examples"
TOYS = {
    "mceliece": "m=5,t=3,n=29f",
    "frodo": "FrodoKEM-32-SHAKE",
    "mlkem": "ML-KEM-256",
    "qtesla": "qTESLA-64",
    "xmss": "XMSSMT-SHA2_4/2_256",
    "rlwe": "BinaryRingLWE-64",
    "sike": "SIKEp16",
}
STRICT = ("-std=gnu99", "-Wall", "-Wextra", "-Werror")


def compile_c(folder, *arguments):
    chain = toolchain(silent)
    command = [Path(chain.compiler).with_name("cc"), *STRICT, *arguments]
    return tools.run("The C compiler", command, folder, chain.environment)


def sources(driver, program):
    return [f"-I{driver}", program, EXAMPLES / "uio.c", *sorted(driver.glob("*.c"))]


def node_property(folder, module, node, name, kind="x"):
    programs = folder_of("dtc", "dtc")
    assert not tools.run("dtc", [programs / "dtc", "-o", "tree.dtb", f"{module}.dts"], folder)
    command = [programs / "fdtget", "-t", kind, "tree.dtb", node, name]
    return tools.run("fdtget", command, folder).removesuffix("\n")


def linked(folder, module, program):
    """`program` with the example for UIO, the exported driver and the mock of the device."""
    chain, driver = toolchain(silent), folder / f"{module}_driver"
    key = [chain, program, EXAMPLES / "uio.c", *sorted(driver.iterdir())]
    objects = cached("exported", key, lambda to: compile_c(to, "-c", *sources(driver, program)))
    level = "-O1" if module.startswith("xmss") else "-O0"
    model = chain.model(module, [folder / f"{module}.v"], level, silent, ["--prefix", "Vtop"])
    wraps = "-Wl,--wrap=litepqc_read,--wrap=litepqc_write,--wrap=getrandom"
    options = [*map(str, sorted(objects.glob("*.o"))), wraps]
    return chain.program(HERE / "uio_mock.cpp", [model], silent, options)


def run_on_the_module(folder, scheme, bus, program):
    """The mock has only the memory that the device tree reserves, and that is not zero."""
    module = export(folder, TOYS[scheme], f"--bus {bus}")
    size = node_property(folder, module, f"/reserved-memory/{scheme}", "reg").split()[1]
    (device := folder / "uio").write_bytes(b"\xa5" * (mmap.PAGESIZE + int(size, 16)))
    command = [linked(folder, module, program)]
    return tools.run("The program", command, folder, {"UIO_DEVICE": str(device)})


def expected_exchange(scheme):
    params = find_set(TOYS[scheme])
    seed, random = COUNTING[: params.seed_bytes], COUNTING[params.seed_bytes :]
    if scheme == "mlkem":
        return exchange(params, seed, random[:32])
    return KEMS[scheme].encap(KEMS[scheme].keygen(params, seed).public_key, random, params)


@pytest.mark.parametrize(
    ("scheme", "bus"),
    [
        ("mceliece", "axi"),
        pytest.param("mceliece", "wishbone", marks=slow),
        pytest.param("frodo", "axi4", marks=slow),
        pytest.param("frodo", "wishbone", marks=slow),
        pytest.param("mlkem", "axi4", marks=slow),
        pytest.param("mlkem", "wishbone", marks=slow),
    ],
)
def test_the_driver_exchanges_the_models_secret_with_the_module(tmp_path, scheme, bus):
    printed = run_on_the_module(tmp_path, scheme, bus, EXAMPLES / "kem/main.c")
    sent = expected_exchange(scheme)
    assert f"ct = {sent.ciphertext.hex()}\nss = {sent.shared_secret.hex()}\n" in printed
    assert f"{TOYS[scheme]}: the secrets agree" in printed


@slow
@pytest.mark.parametrize("bus", ["axi", "wishbone"])
def test_the_driver_makes_the_models_signature_with_the_module(tmp_path, bus):
    printed = run_on_the_module(tmp_path, "xmss", bus, HERE / "signer.c")
    message = bytes(k % 256 for k in range(2**15 + 5))
    signature = signatures.sign(find_set(TOYS["xmss"]), bytes(range(96)), 6, message)
    assert f"= {signature.hex()}\nthe verdicts agree" in printed


def write_software(folder, build, bus="axi"):
    """Without the Verilog, which takes long. Returns the driver's folder."""
    module = f"{build.scheme.name}_{bus}"
    (folder / f"{module}_driver").mkdir()
    for name, text in software(module, build, BusEngine(build, bus)).items():
        (folder / name).write_text(text)
    return folder / f"{module}_driver"


def test_every_schemes_export_has_the_one_driver_and_all_go_in_one_program(tmp_path):
    together = shutil.copytree(DRIVER, tmp_path / "together")
    for scheme, name in TOYS.items():
        params = find_set(name)
        driver = write_software(tmp_path, Build(params, SCHEMES[scheme].profiles["small"]))
        assert all((driver / p.name).read_text() == p.read_text() for p in DRIVER.iterdir())
        assert node_property(tmp_path, f"{scheme}_axi", "/crypto", "litepqc,set", "s") == name
        shutil.copy(driver / f"{scheme}_registers.h", together)
    compile_c(tmp_path, *sources(together, EXAMPLES / "kem/main.c"), "-o", "kem")
    with pytest.raises(BuildError, match=r"cannot open .*absent: No such file"):
        tools.run("It", [tmp_path / "kem"], tmp_path, {"UIO_DEVICE": str(tmp_path / "absent")})


def test_the_node_gives_a_cpu_the_buffers_but_not_the_records(tmp_path):
    build = Build(find_set("mceliece348864"), SMALL)
    write_software(tmp_path, build)
    window = build.memory().window
    [start, reserved], [*_, buffers, size] = (
        [int(cell, 16) for cell in node_property(tmp_path, "mceliece_axi", node, "reg").split()]
        for node in ("/reserved-memory/mceliece", "/crypto")
    )
    assert (buffers, size) == (start, window.buffer_bytes)
    assert size < window.total_bytes <= reserved


def test_a_profiles_name_stays_text(tmp_path):
    name = '*/ "; a = <1>; \\\n#error ??/ é7'
    driver = write_software(tmp_path, Build(find_set(TOYS["mceliece"]), replace(SMALL, name=name)))
    (tmp_path / "show.c").write_text(
        '#include <stdio.h>\n#include "mceliece_registers.h"\n'
        "int main(void) { fputs(MCELIECE_PROFILE, stdout); }\n"
    )
    compile_c(tmp_path, "-trigraphs", f"-I{driver}", "show.c", "-o", "show")
    assert tools.run("It", [tmp_path / "show"]) == name
    assert node_property(tmp_path, "mceliece_axi", "/crypto", "litepqc,profile", "s") == name


@pytest.mark.parametrize(
    ("taken", "cause"),
    [("mceliece_axi.dts", "exists; use --force"), ("mceliece_axi_driver", "is not a folder")],
)
def test_a_refused_export_leaves_nothing(tmp_path, capsys, taken, cause):
    (tmp_path / taken).touch()
    line = f"verilog --params {TOYS['mceliece']} --profile small --bus axi --output {tmp_path}"
    assert main(line.split()) == 1
    assert re.search(f"{taken}: {cause}", capsys.readouterr().err)
    assert [path.name for path in tmp_path.iterdir()] == [taken]


@slow
@pytest.mark.parametrize(
    "target", ["arm-linux-musleabihf", "aarch64-linux-musl", "riscv64-linux-musl"]
)
def test_zig_compiles_the_example_for_other_cpus(tmp_path, target):
    driver = write_software(tmp_path, Build(find_set(TOYS["mceliece"]), SMALL))
    zig = [sys.executable, "-m", "ziglang", "cc", "-target", target, *STRICT, f"-I{driver}", "-c"]
    for source in (EXAMPLES / "uio.c", driver / "api.c", driver / "mceliece.c"):
        tools.run("Zig", [*zig, source], tmp_path, {"ZIG_GLOBAL_CACHE_DIR": str(tmp_path)})
