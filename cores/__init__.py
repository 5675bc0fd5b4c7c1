"""All the cryptography, as Amaranth components."""
