"""XMSS and XMSS^MT."""
