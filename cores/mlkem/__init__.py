"""ML-KEM, the key exchange of FIPS 203."""
