"""LiteX peripherals, for an engine of any scheme."""
