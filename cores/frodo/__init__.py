"""FrodoKEM."""
