"""The Classic McEliece KEM, built on the Niederreiter units."""
