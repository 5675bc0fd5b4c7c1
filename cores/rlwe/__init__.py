"""Binary Ring-LWE, an encryption scheme for research whose secrets and errors are all bits."""
