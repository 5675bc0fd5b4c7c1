"""The number-theoretic transform and its arithmetic, for any modulus and length."""
