"""A `Block` of each core that works alone. Each function takes what its core does."""
