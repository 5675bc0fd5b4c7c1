"""Classic McEliece on the host: its sets, its operations and its known answers."""
