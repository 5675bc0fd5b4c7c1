"""Streams, memories and wiping, for the cores of any scheme."""
