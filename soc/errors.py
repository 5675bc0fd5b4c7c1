"""The errors that builds report."""


class BuildError(Exception):
    """A simulator, firmware or bitstream cannot be made or run. The message is for the user."""


class NoRoomError(BuildError):
    """No profile fits the board."""
