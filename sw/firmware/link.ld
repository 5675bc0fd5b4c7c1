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

    /* It comes first, so that an overflow would not reach the variables. */
    .stack (NOLOAD) : {
        _stack_limit = .;
        . += 1024;
        _stack_top = .;
    } > sram

    /* Every variable starts as zero, so start.S has nothing to copy. */
    .data : { *(.data .data.* .sdata .sdata.*) } > sram

    .bss (NOLOAD) : ALIGN(4) {
        *(.bss .bss.* .sbss .sbss.* COMMON)
        . = ALIGN(4);
        _bss_end = .;
    } > sram

    /DISCARD/ : { *(.eh_frame .eh_frame_hdr) }
}

ASSERT(SIZEOF(.data) == 0, "a variable has a nonzero initial value")
