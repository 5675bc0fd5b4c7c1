"""Arithmetic in GF(2^m), and with vectors and polynomials over it."""
