"""Studies of single cores: sweeps of their settings, and their leakage."""
