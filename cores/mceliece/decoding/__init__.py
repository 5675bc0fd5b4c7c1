"""The steps that decode a binary Goppa code."""
