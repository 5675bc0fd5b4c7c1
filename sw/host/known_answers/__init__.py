"""The known-answer procedures: NIST's for KEMs, with its files, and one for signers."""
