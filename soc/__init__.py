"""The LiteX SoC around the engine, and its simulator."""
