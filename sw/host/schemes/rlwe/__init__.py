"""Binary Ring-LWE on the host."""
