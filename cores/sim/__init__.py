"""Drivers for Amaranth's simulator, which users and the tests share."""
