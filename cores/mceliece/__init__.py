"""Classic McEliece: the KEM's engine and its programs, above the folders of its blocks."""
