"""SageMath models of the cores and of whole schemes, on plain integers, lists and bytes."""

from litepqc.cores import old_paths

old_paths.install()
