"""SageMath models of the cores and of the whole KEM. Only tests import them."""
