"""SIKE on the host."""
