"""What the engine's own operations and statuses mean, for the pages about its registers."""

from litepqc.cores.xmss.interface import Operation, Status

OPERATIONS = {
    Operation.KEYGEN: (
        "If `supplied`, a seed of 96 bytes at `input`.",
        "Writes the public key at `public_key`, and its trees 128 bytes further on. The secret "
        "key stays loaded.",
    ),
    Operation.SIGN: (
        "`length` bytes of a message at `input`, and the trees behind `public_key`.",
        "Spends an index with the first part. After the last, it replaces any tree that the index "
        "has left, and writes the signature at `output`, and then a word: the cycles of its check.",
    ),
    Operation.VERIFY: (
        "The key at `public_key`, `length` bytes of a message at `input`, and the signature at "
        "`output`.",
        "The status of the last part is the verdict.",
    ),
    Operation.SKIP: ("An index at `input`.", "Makes it the key's next."),
    Operation.NEXT_INDEX: ("Nothing.", "Writes the key's next index at `output`."),
}

STATUSES = {
    Status.OK: "Done. After the last part of a `VERIFY`, the signature is valid.",
    Status.USED_UP: "The key has no index left.",
    Status.BAD_INDEX: "`SKIP` would go back, or beyond the key's end.",
    Status.BAD_PART: "There is no such message to resume, or a part with `more` is not a multiple "
    "of 64 bytes.",
    Status.BAD_SIGNATURE: "The signature is not valid. From `SIGN`, it has failed the engine's "
    "own check, and has not been written whole.",
}
