"""Hash functions, for any scheme."""
