"""Decapsulation with every secret in two shares."""
