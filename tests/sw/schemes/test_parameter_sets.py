import pytest

from litepqc.cores.mceliece.params import PARAMETER_SETS
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.keyfiles.file_kinds import FileKind
from litepqc.sw.host.schemes.matching import match
from litepqc.sw.host.schemes.mceliece.parameter_sets import parameter_set


def for_public_key(size, name=None):
    return match(FileKind.PUBLIC_KEY, size, name and [parameter_set(name)])[0]


def for_secret_key(secret_size, ciphertext_size, name=None):
    sets = match(FileKind.SECRET_KEY, secret_size, name and [parameter_set(name)])
    return match(FileKind.CIPHERTEXT, ciphertext_size, sets)[0]


@pytest.mark.parametrize("name", PARAMETER_SETS)
def test_sizes_tell_the_set(name):
    params = parameter_set(name)
    public, secret = params.code.public_key_bytes, params.code.secret_key_bytes
    twin = name.removesuffix("f")
    assert for_public_key(public).name == twin.removesuffix("pc")
    assert for_secret_key(secret, params.ciphertext_bytes).name == twin
    assert for_public_key(public, name) == params
    assert for_secret_key(secret, params.ciphertext_bytes, name) == params


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (for_public_key, [7], r"public key has 7 bytes.* 261120 .* 1357824 .* with --params$"),
        (for_public_key, [96], r"a ciphertext of mceliece348864\. A toy code.* with --params$"),
        (for_public_key, [261120, "mceliece460896f"], r"expected 524160 \(mceliece460896f\)\. "),
        (for_secret_key, [0, 96], "secret key has 0 bytes; expected 6492 .* 14120"),
        (for_secret_key, [6492, 127], r"127 bytes; expected 96 .* 128 \(mceliece348864pc\)$"),
        (for_secret_key, [13608, 97], r"expected 156 .* or 188 \(mceliece460896pc\)$"),
        (for_secret_key, [13608, 188, "mceliece460896"], "has 188 bytes; expected 156"),
        (for_secret_key, [6492, 128, "mceliece348864"], "32 bytes too long.* mceliece348864pc$"),
        (for_secret_key, [13608, 188, "mceliece460896f"], "round 3.* the set mceliece460896pcf$"),
        (for_secret_key, [6452, 128], "40 bytes too short for mceliece348864: .* round 2"),
        (for_secret_key, [14080, 240], "40 bytes too short for mceliece8192128: .* round 2"),
        (for_secret_key, [13608, 156, "mceliece460896pc"], "a ciphertext of mceliece460896$"),
        (for_secret_key, [6492, 208], "of mceliece6688128 or a ciphertext of mceliece8192128$"),
        (for_secret_key, [261120, 96], "the size of a public key of mceliece348864$"),
        (for_public_key, [13948], "the size of a secret key of mceliece6960119$"),
        (parameter_set, ["348864F"], r"did you mean mceliece348864f\?"),
        (parameter_set, ["kyber"], "'kyber'; the sets are mceliece348864"),
        (parameter_set, [""], "unknown parameter set ''"),
    ],
)
def test_errors_say_what_was_found_and_expected(function, arguments, message):
    with pytest.raises(InputError, match=message):
        function(*arguments)
