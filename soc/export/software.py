"""What a CPU needs for an engine on a bus: a header, the C driver and a device tree."""

import re
from collections.abc import Iterator
from typing import Any

from litepqc.cores.build import Build
from litepqc.cores.common.bits import ceil_div
from litepqc.soc.constants import constants_of
from litepqc.soc.export.buses import BusEngine
from litepqc.soc.export.register_tables import fields_of, is_writable
from litepqc.soc.export.testbenches import Files
from litepqc.soc.toolchain.firmware import DRIVER

_FOR_THE_FIRMWARE = ("FORM_", "SELF_TEST_")
_LICENCE = "/* SPDX-License-Identifier: BSD-2-Clause */"
_REGISTERS_AT, _MEMORY_AT = 0x4000_0000, 0x1000_0000
"""The device tree's examples of addresses."""
_PAGE_BYTES = 0x1000


def software(module: str, build: Build, top: BusEngine) -> Files:
    """The driver's own files are the same for every export, and for LiteX."""
    driver = {path.name: path.read_text() for path in sorted(DRIVER.glob("*.[ch]"))}
    driver[f"{build.scheme.name}_registers.h"] = _header(module, build, top)
    files = {f"{module}_driver/{name}": text for name, text in driver.items()}
    return {f"{module}.dts": _device_tree(module, build)} | files


def describe(module: str, build: Build) -> str:
    """A section for the module's page."""
    name = build.scheme.name
    return f"""\
## Software

`{module}_driver` holds the C driver, and `{name}_registers.h` in it has the registers and
constants. Compile every `.c` file there, define the two functions of `access.h`, and call
`{name}_attach` before all else. `{module}.dts` has the nodes for a device tree.
"""


def _literal(value: int | str) -> str:
    """For C and for a device tree. No character of a string can end it, or begin a trigraph."""
    if isinstance(value, int):
        return str(value)
    escaped = re.sub(rb'[^ -~]|["\\?]', lambda odd: b"\\%03o" % odd[0][0], value.encode())
    return f'"{escaped.decode()}"'


def _header(module: str, build: Build, top: BusEngine) -> str:
    name, memory = build.scheme.name, build.memory()
    prefix, region = name.upper(), build.scheme.region.upper()
    constants = "\n".join(
        f"#define {prefix}_{constant} {_literal(value)}"
        for constant, value in constants_of(build, memory).items()
        if not constant.startswith(_FOR_THE_FIRMWARE)
    )
    registers = "\n\n".join(
        "\n".join(_register(name, register, offset))
        for register, offset in zip(top.registers, top.offsets.values(), strict=True)
    )
    return f"""\
{_LICENCE}
/* The constants and registers of {module}, which {module}.md describes. */
#pragma once

#include "access.h"

#define LITEPQC_EXPORTED

{constants}

/* {name}_attach() sets these. */
extern uintptr_t {name}_register_base, {name}_buffer_base;

/* The bytes that the master addresses. A CPU may reach only the first of them, the buffers. */
#define {prefix}_MEMORY_BYTES {memory.window.total_bytes:#x}
#define {prefix}_BUFFER_BYTES {memory.window.buffer_bytes:#x}
#define {region}_SIZE {prefix}_BUFFER_BYTES
#define {region}_BASE {name}_buffer_base

/* Each register's offset in bytes, the offset and size in bits of its fields, and its functions. */

{registers}
"""


def _register(scheme: str, register: Any, offset: int) -> Iterator[str]:  # noqa: ANN401 - a CSR
    name, macro = f"{scheme}_{register.name}", f"{scheme}_REG_{register.name}".upper()
    address = f"{scheme}_register_base + {macro}"
    yield f"#define {macro} {offset:#04x}"
    for field in fields_of(register):
        stem = f"CSR_{name}_{field.name}".upper()
        yield f"#define {stem}_OFFSET {field.offset}"
        yield f"#define {stem}_SIZE {field.size}"
    yield f"static inline uint32_t {name}_read(void)"
    yield f"{{ return litepqc_read({address}); }}"
    if is_writable(register):
        yield f"static inline void {name}_write(uint32_t value)"
        yield f"{{ litepqc_write({address}, value); }}"


def _device_tree(module: str, build: Build) -> str:
    name, window = build.scheme.name, build.memory().window
    reserved = ceil_div(window.total_bytes, _PAGE_BYTES) * _PAGE_BYTES
    return f"""\
{_LICENCE}
/* The nodes of {module}. Copy them to your board's tree, with your own addresses, each at
 * the start of a page. If that tree's addresses and sizes have two cells, put a 0 before each.
 */
/dts-v1/;

/ {{
	#address-cells = <1>;
	#size-cells = <1>;

	reserved-memory {{
		#address-cells = <1>;
		#size-cells = <1>;
		ranges;

		/* All that the master addresses, from the module's input `base` on. */
		{name}_memory: {name}@{_MEMORY_AT:x} {{
			reg = <{_MEMORY_AT:#x} {reserved:#x}>;
			no-map;
		}};
	}};

	/* The driver polls. For one that waits for `irq`, add `interrupts`, with a high level. */
	{name}: crypto@{_REGISTERS_AT:x} {{
		compatible = "litepqc,{name}";
		reg = <{_REGISTERS_AT:#x} {_PAGE_BYTES:#x}>, <{_MEMORY_AT:#x} {window.buffer_bytes:#x}>;
		reg-names = "registers", "buffers";
		memory-region = <&{name}_memory>;
		litepqc,set = {_literal(build.params.name)};
		litepqc,profile = {_literal(build.profile.name)};
	}};
}};
"""
