"""Each core in Amaranth's simulator, on the plain values that its Sage model takes and gives."""
