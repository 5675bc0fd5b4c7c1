"""First-order Boolean masking: shares, the gates between them, a hash, and the masks."""
