"""Models of binary Ring-LWE."""
