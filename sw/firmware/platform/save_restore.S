/* What -msave-restore calls in place of each function's own prologue and epilogue. That saves a
 * tenth of the ROM, for which a Colorlight has no block RAM to spare.
 *
 * Routine N keeps ra and N registers from s0 up, in a frame of a multiple of 16 bytes, with ra at
 * its top. Routines whose frames are of one size are the same code, so each keeps a whole frame.
 */

    .macro entries kind, numbers:vararg
    .irp number, \numbers
    .globl __riscv_\kind\()_\number
__riscv_\kind\()_\number:
    .endr
    .endm

    /* Stores or loads registers, from the byte `top` of the stack down. */
    .macro each instruction, top, registers:vararg
    .set .Loffset, \top
    .irp register, \registers
    .set .Loffset, .Loffset - 4
    \instruction \register, .Loffset(sp)
    .endr
    .endm

    .macro save size, registers:vararg
    addi sp, sp, -\size
    each sw, \size, \registers
    jr t0
    .endm

    .text
    entries save, 12
    save 64, ra, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
    entries save, 8, 9, 10, 11
    save 48, ra, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10
    entries save, 4, 5, 6, 7
    save 32, ra, s0, s1, s2, s3, s4, s5, s6
    entries save, 0, 1, 2, 3
    save 16, ra, s0, s1, s2

    entries restore, 12
    each lw, 16, s11
    addi sp, sp, 16
    entries restore, 8, 9, 10, 11
    each lw, 16, s7, s8, s9, s10
    addi sp, sp, 16
    entries restore, 4, 5, 6, 7
    each lw, 16, s3, s4, s5, s6
    addi sp, sp, 16
    entries restore, 0, 1, 2, 3
    each lw, 16, ra, s0, s1, s2
    addi sp, sp, 16
    ret
