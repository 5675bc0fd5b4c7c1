"""Models of Classic McEliece and its blocks, named as the cores are."""
