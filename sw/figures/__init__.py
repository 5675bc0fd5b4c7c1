"""Regenerates the tables and plots of docs/performance.md from `litepqc bench`."""
