"""The error that every build reports."""


class BuildError(Exception):
    """A simulator, firmware or bitstream cannot be made or run. The message is for the user."""
