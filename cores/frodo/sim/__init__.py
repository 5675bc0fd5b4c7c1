"""FrodoKEM in Amaranth's simulator: the words of its matrices, and a user of its engine."""
