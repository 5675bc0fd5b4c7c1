/* The reset vector, and the only instructions that touch the CPU's own registers. */

#define MSTATUS_INTERRUPTS 0x8
#define MIE_EXTERNAL 0x800
#define VEXRISCV_IRQ_MASK 0xbc0

    .option arch, +zicsr

    .section .text.start, "ax"
    .globl _start
_start:
    la sp, _stack_top
    la t0, _stack_limit /* A reset may have come in the middle of a command. */
    la t1, _bss_end
1:  sw zero, 0(t0)
    addi t0, t0, 4
    bltu t0, t1, 1b
    .irp register, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
    li \register, 0
    .endr
    call wipe_stack_and_registers
    j main

/* void enable_interrupts(void (*handler)(void), uint32_t lines) */
    .text
    .globl enable_interrupts
enable_interrupts:
    csrw mtvec, a0
    csrw VEXRISCV_IRQ_MASK, a1
    li t0, MIE_EXTERNAL
    csrw mie, t0
    csrsi mstatus, MSTATUS_INTERRUPTS
    ret

/* void wipe_stack_and_registers(void): the stack below the caller, and what a call may clobber. */
    .globl wipe_stack_and_registers
wipe_stack_and_registers:
    la t0, _stack_limit
1:  .irp offset, 0, 4, 8, 12
    sw zero, \offset(t0)
    .endr
    addi t0, t0, 16
    bltu t0, sp, 1b
    .irp register, a0, a1, a2, a3, a4, a5, a6, a7, t0, t1, t2, t3, t4, t5, t6
    li \register, 0
    .endr
    ret
