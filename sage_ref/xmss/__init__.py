"""Models of XMSS and its blocks."""
