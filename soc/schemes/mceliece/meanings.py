"""What the engine's own operations and statuses mean, for the pages about its registers."""

from litepqc.cores.mceliece.interface import Operation, Status

OPERATIONS = {
    Operation.KEYGEN: (
        "If `supplied`, a 32-byte seed at `input`.",
        "Writes the public key at `public_key`. The secret key stays loaded.",
    ),
    Operation.ENCAP: (
        "The key at `public_key`. If `supplied`, up to `length` random bytes at `input`.",
        "Writes the ciphertext and then the shared secret at `output`.",
    ),
    Operation.DECAP: ("A ciphertext at `input`.", "Writes the shared secret at `output`."),
    Operation.ENCRYPT: (
        "The key at `public_key`, and an error vector at `input`.",
        "Writes its syndrome at `output`. Only in a build that asks for it.",
    ),
    Operation.DECRYPT: (
        "A syndrome at `input`.",
        "Writes its error vector at `output`. Only in such a build, and never for a locked key.",
    ),
    Operation.FINGERPRINT: (
        "The key at `public_key`.",
        "Writes 32 bytes of its SHAKE256 at `output`. Only in a build with `KEYGEN` or `ENCAP`.",
    ),
}

STATUSES = {
    Status.RANDOM_EXHAUSTED: "The supplied bytes ran out before a draw was accepted.",
    Status.BAD_PADDING: "The public key or the ciphertext has padding bits that are not zero.",
    Status.BAD_WEIGHT: "The error vector does not have t ones, all below n.",
    Status.NOT_DECODED: "No error vector of weight t has that syndrome.",
}
