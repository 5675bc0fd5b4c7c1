"""Models of FrodoKEM and its blocks, named as the cores are."""
