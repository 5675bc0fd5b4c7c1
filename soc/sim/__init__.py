"""Simulations under Verilator."""
