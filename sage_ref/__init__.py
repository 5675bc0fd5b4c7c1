"""SageMath models of the cores and of whole schemes, on plain integers, lists and bytes."""

SAGE_ADVICE = (
    "run `python3 sw/run.py sage --version` in the clone, "
    "or `pip install '.[sage]'` there if you installed litepqc with pip"
)
"""How to install SageMath. The first command does that before it prints the version."""
