"""Settings that the command line must know before it has loaded any tool."""

SEED = 2
"""The placer's. With it, each default build in routed.json meets timing."""
