"""A KEM and a signer that are made up, and have no security at all.

They show the least that a scheme needs: an engine, and a description of it. `add_scheme` then makes
them known to the SoC, the firmware and the host, none of which has any code for them.
"""
