"""What the host knows of each scheme."""
