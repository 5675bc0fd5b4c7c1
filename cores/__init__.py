"""All the cryptography, as Amaranth components."""

from litepqc.cores import old_paths

old_paths.install()
