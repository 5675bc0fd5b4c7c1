"""Settings that the command line must know before it has loaded any tool."""

SEED = 2
"""The placer's. With it, both designs that fill an 85F route and meet timing."""
