"""NIST's known-answer procedure for KEMs, and its files."""
