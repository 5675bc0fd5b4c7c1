"""The cache, and the compilers and libraries that builds use."""
