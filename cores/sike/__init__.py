"""SIKE, a key exchange by isogenies. It is broken, and is here for its arithmetic."""
