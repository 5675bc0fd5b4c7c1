"""Edits to an ECP5's netlist, between yosys and nextpnr. A design's digest covers them all."""
