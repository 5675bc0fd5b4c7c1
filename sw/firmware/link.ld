INCLUDE generated/regions.ld
ENTRY(_start)

SECTIONS
{
    .text : {
        KEEP(*(.text.start))
        *(.text .text.*)
    } > rom

    .rodata : ALIGN(4) {
        *(.rodata .rodata.* .srodata .srodata.*)
        . = ALIGN(4);
    } > rom

    /* Every variable starts as zero, so start.S has nothing to copy. */
    .data : { *(.data .data.* .sdata .sdata.*) } > sram

    .bss (NOLOAD) : ALIGN(4) {
        _bss_start = .;
        *(.bss .bss.* .sbss .sbss.* COMMON)
        . = ALIGN(4);
        _bss_end = .;
    } > sram

    /DISCARD/ : { *(.eh_frame .eh_frame_hdr) }
}

_stack_top = ORIGIN(sram) + LENGTH(sram);

ASSERT(SIZEOF(.data) == 0, "a variable has a nonzero initial value")
ASSERT(_stack_top - _bss_end >= 768, "the SRAM leaves too little room for the stack")
