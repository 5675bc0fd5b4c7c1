"""XMSS on the host."""
