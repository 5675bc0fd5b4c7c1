"""FrodoKEM on the host."""
