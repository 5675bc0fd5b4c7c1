/* The reset vector, and the only instructions that touch the CPU's own registers. */

#define MSTATUS_INTERRUPTS 0x8
#define MIE_EXTERNAL 0x800
#define VEXRISCV_IRQ_MASK 0xbc0

    .option arch, +zicsr

    .section .text.start, "ax"
    .globl _start
_start:
    la sp, _stack_top
    la t0, _bss_start
    la t1, _bss_end
1:  sw zero, 0(t0)
    addi t0, t0, 4
    bltu t0, t1, 1b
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
