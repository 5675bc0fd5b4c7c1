"""The host library and the command line."""
