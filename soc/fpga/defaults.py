"""Settings that the command line must know before it has loaded any tool."""

SEED = 2
"""The placer's, for a design that is not in routed.json."""
