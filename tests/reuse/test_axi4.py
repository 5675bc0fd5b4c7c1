"""`litepqc verilog --bus axi4`, between the AXI models of cocotbext-axi."""

import json
import os
import re
from random import Random

import pytest
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner
from find_libpython import find_libpython

from litepqc.cores.mceliece.codes import find_set
from litepqc.cores.mceliece.interface import form_flags
from litepqc.cores.mceliece.profiles import SMALL
from litepqc.sage_ref.mceliece import kem
from litepqc.soc.errors import BuildError
from litepqc.soc.export.package import export_engine
from litepqc.soc.schemes.mceliece.engine_source import memory_map
from tests.programs import folder_of, yosys

TOY = find_set("m=5,t=3,n=29f")


def write(bus, folder):
    package = export_engine(TOY, SMALL, bus=bus)
    for name, text in package.files.items():
        (folder / name).write_text(text)
    return package.module


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The export, and the case for axi4_bench.py."""
    folder, memory = tmp_path_factory.mktemp("axi4"), memory_map(TOY.code, SMALL, None)
    bench = (folder / f"{write('axi4', folder)}_tb.v").read_text()
    seed, random = bytes(32), Random(0).randbytes(8 * TOY.code.draw_bytes)
    keys = kem.keygen(TOY, seed)
    sent = kem.encap(TOY, keys.public_key, random)
    size = TOY.code.row_bytes
    rows = (keys.public_key[k : k + size] for k in range(0, len(keys.public_key), size))
    data = {
        "seed": seed,
        "random": random,
        "public_key": b"".join(row.ljust(memory.row_stride, b"\0") for row in rows),
        "secret_key": keys.secret_key,
        "ciphertext": sent.ciphertext,
        "shared_secret": sent.shared_secret,
    }
    case = {
        "data": {name: octets.hex() for name, octets in data.items()},
        "registers": {k.lower(): int(at) for k, at in re.findall(r"CSR_(\w+) = (\d+)", bench)},
        "form": form_flags(TOY),
        **{name: getattr(memory, name) for name in ("buffer_bytes", "record_bytes", "word_bytes")},
    }
    (folder / "case.json").write_text(json.dumps(case))
    return folder


@pytest.mark.skipif(not find_libpython(), reason="cocotb needs Python's shared library")
@pytest.mark.parametrize("name", ["key_exchange", "one_error", "errors_in_the_wipe", "registers"])
def test_with_stalls_on_every_channel(folder, monkeypatch, name):
    monkeypatch.setenv("PATH", str(folder_of("iverilog", "iverilog")), prepend=os.pathsep)
    runner, where = get_runner("icarus"), {"hdl_toplevel": "mceliece_axi4", "build_dir": folder}
    runner.build(sources=[folder / "mceliece_axi4.v"], **where)
    results = runner.test("tests.reuse.axi4_bench", testcase=name, seed=0, **where)
    assert get_results(results) == (1, 0)


def check_that_no_input_reaches_an_output(module, folder):
    reached = "i:* %co*:-$dff o:* %i"
    script = f"read_verilog {module}.v; hierarchy -top {module}; proc; flatten; opt_clean"
    yosys(f"{script}; select -assert-none {reached}", folder)


def test_every_path_from_an_input_to_an_output_has_a_register(folder):
    check_that_no_input_reaches_an_output("mceliece_axi4", folder)


def test_the_older_axi_module_keeps_its_ports_and_has_such_paths(tmp_path):
    module = write("axi", tmp_path)
    with pytest.raises(BuildError, match="s_axi_awready"):
        check_that_no_input_reaches_an_output(module, tmp_path)
    address = "valid ready addr len size burst cache prot"
    channels = {"aw": address, "w": "valid ready data strb last", "b": "valid ready"}
    channels |= {"ar": address, "r": "valid ready data"}
    ports = re.findall(r"`m_axi_(\w+)`", (tmp_path / f"{module}.md").read_text())
    assert ports == [key + name for key, names in channels.items() for name in names.split()]
