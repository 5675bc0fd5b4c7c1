"""Files in age's format, for all of several keys together. See docs/reference/sealed.md."""
