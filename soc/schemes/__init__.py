"""A folder for each scheme, with the parts that `soc.parts` finds there."""
