"""The library's errors. Each message names the cause and is ready to show to a user."""


class Error(Exception):
    """The base of every error that the library raises on purpose."""


class InputError(Error):
    """A key, ciphertext, seed or option cannot be used."""


class DeviceError(Error):
    """The device cannot be reached, or cannot do what was asked."""


class MissingSetError(DeviceError):
    """The device has no engine for a set."""


class RefusedError(DeviceError):
    """The firmware does not allow a request on the link."""


class SettingError(InputError, DeviceError):
    """A wrong argument that keeps a device from being opened or built. Catch it as either kind."""
