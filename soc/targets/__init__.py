"""The engine in a target of litex-boards, or in one that is written like them."""
