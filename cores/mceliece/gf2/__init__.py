"""The GF(2) systemizer and its parts."""
