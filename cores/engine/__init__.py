"""The shell of an engine: all that takes commands and runs programs, whatever the scheme."""
