"""Regenerates the manual's tables, pictures and generated pages."""
