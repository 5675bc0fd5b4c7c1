"""Models of ML-KEM."""
