"""Cores as Verilog for other flows, each with a description and a testbench."""
