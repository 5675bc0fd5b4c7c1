/* soc/toolchain/firmware.py puts the SoC's regions first, and calls two of them CODE and VARIABLES. */
ENTRY(_start)

SECTIONS
{
    /* Constants come early, since an address below 2,048 takes one instruction and not two. */
    .text : {
        KEEP(*(.text.start))
        *(.rodata .rodata.* .srodata .srodata.*)
        *(.text .text.*)
        . = ALIGN(4);
    } > CODE

    /* It comes first, so that an overflow would not reach the variables. */
    .stack (NOLOAD) : {
        _stack_limit = .;
        . += 1024;
        _stack_top = .;
    } > VARIABLES

    /* Every variable starts as zero, so start.S has nothing to copy. */
    .data : { *(.data .data.* .sdata .sdata.*) } > VARIABLES

    .bss (NOLOAD) : ALIGN(4) {
        *(.bss .bss.* .sbss .sbss.* COMMON)
        . = ALIGN(4);
        _bss_end = .;
    } > VARIABLES

    /DISCARD/ : { *(.eh_frame .eh_frame_hdr) }
}

ASSERT(SIZEOF(.data) == 0, "a variable has a nonzero initial value")
