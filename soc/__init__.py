"""The LiteX SoC around the engine, and its simulator."""

from litepqc.cores import old_paths

old_paths.install()
