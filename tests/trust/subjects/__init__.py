"""The `Subject` of each scheme in the list. One that has none makes the tests fail."""

from importlib import import_module

from litepqc.cores.schemes import SCHEMES

SUBJECTS = {name: import_module(f"{__name__}.{name}").SUBJECT for name in SCHEMES}
