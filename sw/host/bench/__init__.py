"""The benchmark: measurements on the simulated SoC, and what they are compared with."""
