"""Boards, bitstreams, and the sizes and clocks that the FPGA tools report."""
