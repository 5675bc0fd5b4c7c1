"""ChaCha20-Poly1305, the authenticated cipher of RFC 8439, on words of 32 bits."""
