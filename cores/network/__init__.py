"""The link over Ethernet: ARP, UDP, sealing, and the blocks that go to and from memory."""
