"""ML-KEM on the host."""
