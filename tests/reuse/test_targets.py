"""`litepqc build --target`, on the targets of litex-boards."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from litepqc.soc.toolchain.bios import TRIPLE
from litepqc.sw.host.cli import main
from tests.soc.fpga import netlists
from tests.soc.fpga.pretend import Tools, routed, runs

TOY = "m=6,t=4,n=56f"
OWN_TARGET = """
from litex.soc.integration.builder import Builder
from litex_boards.targets.radiona_ulx3s import BaseSoC

Builder(BaseSoC(device="LFE5U-25F", integrated_rom_size=0x10000, {})).build()
"""
OWN_BRIDGE = """
from litex.soc.integration.builder import Builder
from litex.soc.interconnect import wishbone
from litex_boards.targets.radiona_ulx3s import BaseSoC

soc = BaseSoC(device="LFE5U-25F", integrated_rom_size=0x10000)
soc.bus.add_master("spy", wishbone.Interface())
Builder(soc).build()
"""
SMP_WITHOUT_ITS_VERILOG = """
from pathlib import Path
from litex.soc.cores.cpu.vexriscv_smp import VexRiscvSMP

data_location = str(Path(__file__).parent)
for name in (VexRiscvSMP.cluster_name, "Ram_1w_1rs_Generic"):
    Path(data_location, f"{name}.v").write_text("// Nothing here is synthesized.")
"""
SMP = "--", "--cpu-type", "vexriscv_smp"


@pytest.fixture(autouse=True)
def _no_compiler_but_ours(monkeypatch):
    monkeypatch.setenv("LITEX_ENV_CC_TRIPLE", TRIPLE)


@pytest.fixture
def build(capfd):
    """Returns the JSON, or else the message."""

    def build(target, folder, *options, params=TOY):
        line = ["build", "--target", str(target), "--params", params, "--output", str(folder)]
        status, (printed, message) = main([*line, "--json", *options]), capfd.readouterr()
        assert "Traceback" not in message
        return message if status else json.loads(printed) | {"notes": message}

    return build


@pytest.fixture
def pretend(tmp_path, monkeypatch):
    """`pretend(tool, script)` puts a shell script on the PATH."""
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("AMARANTH_USE_YOSYS", "builtin")

    def pretend(tool, script):
        (tmp_path / "bin" / tool).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bin" / tool).chmod(0o755)

    return pretend


@pytest.mark.parametrize(
    ("target", "options", "cause"),
    [
        ("ecpix", [], "no target called ecpix: try lambdaconcept_ecpix5"),
        ("nowhere/own.py", [], "is not a file"),
        ("icebreaker", [], "too little memory"),
        ("radiona_ulx3s", ["--", "--no-uart"], "no serial port"),
        ("radiona_ulx3s", ["--", "--uart-name", "absent"], "no serial port"),
        ("colorlight_i5", ["--ethernet", *SMP], "served by our firmware.*CPU is vexriscv_smp"),
        ("radiona_ulx3s", ["--", "--colour"], "unrecognized arguments: --colour"),
    ],
)
def test_a_target_that_cannot_work_is_refused_with_the_reason(
    build, tmp_path, target, options, cause
):
    assert re.search(cause, build(target, tmp_path, *options))


def test_a_set_that_has_no_room_is_refused_with_the_operations_that_do(build, tmp_path):
    message = build("sipeed_tang_nano_20k", tmp_path, params="mceliece460896")
    assert re.search("no room.*GW2AR.*--operations enc", message)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("", "without calling Builder.build"),
        ("import absent", "needs the Python package absent"),
        ("def", "SyntaxError"),
        (OWN_TARGET.format("with_timer=False"), "no timer"),
    ],
    ids=["empty", "import", "syntax", "timer"],
)
def test_so_is_a_script_of_ones_own(build, tmp_path, script, cause):
    (tmp_path / "own.py").write_text(script)
    assert cause in build(tmp_path / "own.py", tmp_path)


@pytest.mark.parametrize(
    ("target", "options", "way"),
    [
        ("lambdaconcept_ecpix5", "--with-etherbone", "the bus master etherbone"),
        ("digilent_arty", "--with-jtagbone", "the bus master jtagbone"),
        ("xilinx_kc705", "--with-pcie", "the bus master pcie_mmap"),
        ("radiona_ulx3s", "--with-sdcard --cpu-variant lite+debug", "the CPU's debug port"),
        (
            "radiona_ulx3s",
            "--cpu-type vexriscv_smp --with-privileged-debug",
            "the CPU's debug port",
        ),
    ],
)
def test_a_way_to_the_keys_needs_consent(build, tmp_path, target, options, way):
    message = build(target, tmp_path, "--generate-only", "--", *options.split())
    assert f"can read the secret keys through {way}. " in message
    assert "--allow-bridge" in message


def test_so_does_a_bridge_that_no_option_names(build, tmp_path):
    (tmp_path / "own.py").write_text(OWN_BRIDGE)
    assert "through the bus master spy" in build(tmp_path / "own.py", tmp_path, "--generate-only")


@pytest.mark.slow
def test_with_consent_it_is_built_and_named(build, tmp_path):
    options = "--generate-only", "--allow-bridge", "--", "--with-etherbone"
    made = build("lambdaconcept_ecpix5", tmp_path, *options)
    assert "can read the secret keys through the bus master etherbone" in made["notes"]
    assert Path(made["kernel"]).exists()


@pytest.mark.slow
def test_a_cpu_whose_verilog_is_missing_is_named(build, tmp_path, monkeypatch):
    (tmp_path / "pythondata_cpu_vexriscv_smp.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    message = build("radiona_ulx3s", tmp_path / "soc", "--generate-only", *SMP)
    assert re.search(r"needs pythondata-cpu-vexriscv_smp\. .* pip install git\S+\n$", message)


@pytest.mark.slow
def test_another_cpu_gets_no_firmware_but_the_c_example_builds(build, tmp_path, monkeypatch, capfd):
    (tmp_path / "pythondata_cpu_vexriscv_smp.py").write_text(SMP_WITHOUT_ITS_VERILOG)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    (soc := tmp_path / "soc").mkdir()
    (soc / "litepqc.bin").write_text("that of an earlier build")
    made = build("radiona_ulx3s", soc, "--generate-only", *SMP)
    assert re.search("built without our firmware.*this CPU is vexriscv_smp", made["notes"])
    assert (made["kernel"], made["profile"]) == (None, "small")
    assert "--kernel" not in made["terminal"]
    assert not (soc / "litepqc.bin").exists()
    assert "mceliece_command" in Path(made["csr_csv"]).read_text()
    assert (soc / "software" / "bios" / "bios.bin").stat().st_size
    assert main(["firmware", "--soc", str(soc), "--output", str(tmp_path / "image")]) == 1
    assert "lacks the CPU vexriscv" in capfd.readouterr().err

    make = ["make", "-f", Path(__file__).parents[2] / "examples/kem/Makefile", f"SOC={soc}"]
    if not shutil.which(f"{TRIPLE}-gcc"):
        assert subprocess.run([*make, "PYTHON=false"]).returncode
        assert "set PYTHON to a Python that has litepqc" in capfd.readouterr().err
    subprocess.run([*make, f"PYTHON={sys.executable}"], check=True)
    assert TOY.encode() in (soc / "kem.bin").read_bytes()


def test_ethernet_needs_a_phy(build, tmp_path):
    assert "it has no Ethernet PHY that LiteEth drives" in build(
        "radiona_ulx3s", tmp_path, "--ethernet"
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("target", "clock"),
    [
        ("lambdaconcept_ecpix5", r'FREQUENCY \w+ "eth_\w+" 125'),
        ("colorlight_i5 --board i9 --revision 7.2", r'FREQUENCY \w+ "eth_\w+" 125'),
        ("gsd_butterstick --uart-name jtag_uart", r'FREQUENCY \w+ "eth_\w+" 125'),
        ("digilent_arty --variant a7-100", r"create_clock -name eth_rx_clk -period 40"),
    ],
)
def test_a_targets_own_phy_gets_the_sealed_link_and_no_other_mac(build, tmp_path, target, clock):
    target, *own = target.split()
    made = build(target, tmp_path, "--ethernet", "--ip", "10.1.2.3", "--generate-only", "--", *own)
    registers, gateware = Path(made["csr_csv"]).read_text(), tmp_path / "gateware"
    assert made["ip"] == "10.1.2.3"
    assert f"constant,network_own_ip,{0x0302010A}," in registers
    assert "ethmac" not in registers
    assert (gateware / "network_port.v").exists()
    assert any(re.search(clock, path.read_text()) for path in gateware.glob("*.[lx][pd][fc]"))


def test_a_picolibc_that_this_litex_cannot_use_is_named(build, tmp_path, monkeypatch):
    package = tmp_path / "packages" / "pythondata_software_picolibc"
    (package / "data" / "libc" / "include").mkdir(parents=True)
    (package / "__init__.py").write_text(f"data_location = {str(package / 'data')!r}")
    monkeypatch.setenv("PYTHONPATH", str(package.parent), prepend=os.pathsep)
    message = build("radiona_ulx3s", tmp_path / "soc", "--generate-only")
    assert re.search(r"needs picolibc 1\.7, .* pip install .*picolibc==1\.7\.9", message)


def test_a_folder_that_make_would_misread_is_refused(build, tmp_path):
    assert "whose path has '$'" in build("radiona_ulx3s", tmp_path / "$(shell touch x)")
    assert not [*tmp_path.iterdir()]


@pytest.mark.parametrize(
    "line",
    [
        "--board ulx3s-85f -- --device x",
        "--board ulx3s-85f --allow-bridge",
        "--target x --baud 9600",
        "--target x -- --load",
        "--target x --sdram-rate 1:1",
        "--target x --clock 39",
        "--target x --ip 10.1.2.3",
    ],
)
def test_options_that_would_have_no_effect_are_refused(line):
    with pytest.raises(SystemExit, match="2"):
        main(["build", "--params", TOY, *line.split()])


def test_a_target_lists_its_own_options(tmp_path, capfd):
    line = f"build --params {TOY} --target radiona_ulx3s --output {tmp_path} -- --help"
    assert main(line.split()) == 0
    assert "--sdram-module" in capfd.readouterr().out


def test_an_unknown_board_points_to_targets(capfd):
    assert main(["build", "--params", TOY, "--board", "orangecrab"]) == 1
    assert "--target" in capfd.readouterr().err


@pytest.mark.slow
def test_only_a_finished_build_replaces_the_earlier_files(build, tmp_path, monkeypatch):
    target, folder = tmp_path / "own.py", tmp_path / "soc"
    target.write_text(OWN_TARGET.format(""))
    tools = Tools(tmp_path / "bin", monkeypatch)
    tools.nextpnr(other=routed(sys_mhz=55))
    made = build(target, folder)
    assert (made["system_mhz"], made["luts"], made["system_hz"]) == (55, 7, 50_000_000)
    assert (made["mhz"], made["clock_hz"]) == (70, 67_500_000)
    assert f"CLKOS_DIV {675 * 2 // 25 - 1:07b}" in Path(made["bitstream"]).read_text()
    assert "mceliece_clock_khz" in Path(made["csr_csv"]).read_text()
    assert netlists.sites(folder / "gateware" / "radiona_ulx3s_prepared.json")
    assert "main_ram is halved to 16 MiB" in made["notes"]
    assert made["terminal"].endswith(f"--speed 115200 --kernel {made['kernel']} /dev/ttyUSB1")
    assert "noise_status" in Path(made["csr_csv"]).read_text()
    verilog = (folder / "gateware" / "radiona_ulx3s.v").read_text()
    assert len(re.findall(r"(?m)^OFS1P3BX .*\n.*\n\s*\.D +\(\(~\w+wrdata_en", verilog)) == 16
    files = {name: Path(made[name]).read_bytes() for name in ("bitstream", "kernel", "csr_csv")}

    full = routed(log="Info: DP16KD:    60/   56   107%", first="sys.exit(1)")
    for outcome, cause in [
        (routed(sys_mhz=49), "49.00 MHz of 50"),
        (routed(engine_mhz=41), "the engine misses timing"),
        (routed(crossing=("engine", 15)), "the clock engine takes 15.00 ns, and may take 14.8"),
        (routed(wires=[("oe/Q", "sdram_dq$tr_io/T", 6.24)]), "sdram_dq takes 6.24 ns"),
        (full, "60 DP16KD of its 56"),
    ]:
        tools.nextpnr(other=outcome)
        message = build(target, folder, params="m=6,t=4,n=56pc")
        assert cause in message
        assert "is still the earlier one" in message
        assert files == {name: Path(made[name]).read_bytes() for name in files}


@pytest.mark.slow
@pytest.mark.ci
def test_the_best_seed_is_kept_and_is_repeated_without_a_synthesis(build, tmp_path, monkeypatch):
    folder, late_pin = tmp_path / "soc", [("oe/Q", "sdram_dq$tr_io/T", 6.24)]
    outcomes = {3: routed(80, wires=late_pin), 4: routed(75, sys_mhz=51)}
    Tools(tmp_path / "bin", monkeypatch).nextpnr(outcomes)
    made = build("radiona_ulx3s", folder, "--seeds", "3")
    assert [trial["mhz"] for trial in made["seeds"]] == [70, None, 75]
    assert "seed 4" in Path(made["bitstream"]).read_text()
    again = build("radiona_ulx3s", folder, *made["repeat"].split(), "--clock", "61")
    assert (made["clock_hz"], again["clock_hz"]) == (72_500_000, 60_000_000)
    assert (again["seed"], again["mhz"], again["synthesis_reused"]) == (4, 75, True)
    assert len(runs(folder / "gateware", "yosys")) == 1


@pytest.mark.slow
def test_vivado_gets_a_project_and_is_run_if_it_is_there(build, pretend, tmp_path):
    options = "--", "--variant", "a7-100"
    made = build("digilent_arty", tmp_path / "soc", *options)
    gateware = tmp_path / "soc" / "gateware"
    assert made["build"] == f"cd {gateware} && bash build_digilent_arty.sh"
    assert made["bitstream"] is None
    assert "The engine's clock is 100 MHz" in made["notes"]
    assert "mceliece_engine.v" in (gateware / "digilent_arty.tcl").read_text()
    assert (gateware / "digilent_arty.v").read_text().count("\nLUT1 #(") == 56

    pretend("vivado", "echo made > digilent_arty.bit")
    pretend("openFPGALoader", f'echo "$@" > {tmp_path}/loaded')
    assert "needs the open tools" in build("digilent_arty", tmp_path / "soc", "--seeds=2", *options)
    made = build("digilent_arty", tmp_path / "soc", "--load", *options)
    assert (tmp_path / "loaded").read_text() == f"--board arty {made['bitstream']}\n"


@pytest.mark.slow
def test_the_user_is_told_that_loading_an_orangecrab_writes_its_flash(
    build, pretend, tmp_path, monkeypatch
):
    output = "".join(f"word: CLKOS3_{setting} 0001011\n" for setting in ("DIV", "CPHASE"))
    monkeypatch.setattr(netlists, "ENGINE_PLL", f".tile PLL0_LL\n{output}")
    Tools(tmp_path / "bin", monkeypatch)
    pretend("openFPGALoader", "")
    made = build("gsd_orangecrab", tmp_path / "soc", "--load")
    assert re.search("DFU.*flash.*hold the button", made["load_note"])
    assert made["load_note"] in made["notes"]
    assert "only coarse steps" in made["notes"]
    assert made["clock_hz"] == 60_000_000


TARGETS = {
    "lambdaconcept_ecpix5": None,
    "gsd_orangecrab": None,
    "radiona_ulx3s": None,
    "colorlight_i5": None,
    "lattice_versa_ecp5": None,
    "gsd_butterstick": "no serial port",
    "icebreaker": "too little memory",
    "lattice_crosslink_nx_evn": "too little memory",
    "digilent_arty": None,
    "digilent_nexys4ddr": None,
    "digilent_basys3": "too little memory",
    "xilinx_kc705": None,
    "xilinx_kcu105": None,
    "scarabhardware_minispartan6": None,
    "terasic_de0nano": None,
    "terasic_de10lite": None,
    "qmtech_10cl006": "no CPU",
    "sipeed_tang_nano_20k": "room for --operations encap,decap",
    "sipeed_tang_primer_20k": "no room",
    "sipeed_tang_nano_4k": "use --cpu-variant=minimal",
}


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS)
def test_twenty_targets_each_work_or_are_refused(build, tmp_path, target):
    made = build(target, tmp_path, "--generate-only")
    if TARGETS[target]:
        assert TARGETS[target] in made
        return
    assert isinstance(made, dict), made
    assert TOY.removesuffix("f").encode() in Path(made["kernel"]).read_bytes()
    assert (tmp_path / "software" / "bios" / "bios.bin").stat().st_size
    assert "mceliece_engine mceliece_engine" in (tmp_path / "gateware" / f"{target}.v").read_text()
