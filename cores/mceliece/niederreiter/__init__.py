"""The Niederreiter cryptosystem over binary Goppa codes, built from the blocks."""
