"""What the SoC needs from each scheme."""
