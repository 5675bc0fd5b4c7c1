"""Permutations: making them, and turning them into control bits and back."""
