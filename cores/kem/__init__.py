"""The first paths of the engine and its interface, for type checkers."""
