/* Everything lies in main_ram, since a public key would not fit in the SRAM. */
INCLUDE generated/output_format.ld
INCLUDE generated/regions.ld
ENTRY(_start)

SECTIONS
{
    .text : { *crt0*(.text*) *(.text .text.*) } > main_ram
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) } > main_ram
    .data : ALIGN(8) { _fdata = .; *(.data .data.* .sdata .sdata.*) . = ALIGN(8); _edata = .; } > main_ram
    .bss : { _fbss = .; *(.bss .bss.* .sbss .sbss.* COMMON) . = ALIGN(8); _ebss = .; } > main_ram
}

_fdata_rom = _fdata;
_fstack = ORIGIN(main_ram) + LENGTH(main_ram);
