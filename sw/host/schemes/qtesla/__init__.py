"""qTESLA on the host."""
