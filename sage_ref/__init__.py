"""SageMath models of the cores and of whole schemes, on plain integers, lists and bytes."""
