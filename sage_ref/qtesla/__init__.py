"""qTESLA. Only `rings.SageRing` needs Sage, so that testbenches can be written without it."""
