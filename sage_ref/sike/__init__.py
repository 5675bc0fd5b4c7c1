"""Models of SIKE."""
