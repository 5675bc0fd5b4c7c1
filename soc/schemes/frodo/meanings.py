"""What the engine's own operations and statuses mean, for the pages about its registers."""

from litepqc.cores.frodo.interface import Operation, Status

OPERATIONS = {
    Operation.KEYGEN: (
        "If `supplied`, the standard's seed at `input`.",
        "Writes the public key at `public_key`. The secret key stays loaded.",
    ),
    Operation.ENCAP: (
        "The key at `public_key`. If `supplied`, the standard's random bytes at `input`.",
        "Writes the ciphertext and then the shared secret at `output`.",
    ),
    Operation.DECAP: (
        "A ciphertext at `input`. A masked engine needs its random generator seeded.",
        "Writes the shared secret at `output`.",
    ),
    Operation.FINGERPRINT: (
        "The key at `public_key`.",
        "Writes 32 bytes of its SHAKE256 at `output`.",
    ),
}

STATUSES = {
    Status.BAD_KEY: "An entry of the key's S is below -16 or above 15. An earlier key stays loaded."
}
