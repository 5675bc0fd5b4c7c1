"""The serial link, from bytes up to reliable requests. It knows no scheme."""
