"""SIKE in the SoC: its peripheral, its Verilog, and data to try its cores on."""
