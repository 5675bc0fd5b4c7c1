"""Each core in Amaranth's simulator, on the plain values that its model takes and gives."""
