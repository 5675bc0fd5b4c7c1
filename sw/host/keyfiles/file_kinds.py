"""What an input file is wanted for, and the forms that it may have."""

from enum import StrEnum


class FileKind(StrEnum):
    PUBLIC_KEY = "public key"
    SECRET_KEY = "secret key"
    CIPHERTEXT = "ciphertext"
    SIGNATURE = "signature"
    ERROR = "error vector"
    SEED = "seed"
    RANDOM = "random input"


class Form(StrEnum):
    RAW = "raw bytes"
    HEX = "hex"
    BASE64 = "base64"
    KNOWN_ANSWER = "a field of a known answer"
    EXPORT = "the console's export"
    KEY_INFO = "PEM or DER"
    CERTIFICATE = "a certificate"
