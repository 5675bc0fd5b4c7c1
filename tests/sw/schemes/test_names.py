import pytest

from litepqc.cores.frodo.params import PARAMETER_SETS, TOY_SETS
from litepqc.cores.mceliece.params import PARAMETER_SETS as MCELIECE_SETS
from litepqc.cores.schemes import SCHEMES
from litepqc.sw.host.cli import main
from litepqc.sw.host.errors import InputError
from litepqc.sw.host.schemes import conventions_for, find_set


def test_every_set_is_found_and_frodokems_in_either_case():
    for name, params in (PARAMETER_SETS | TOY_SETS).items():
        assert find_set(name) is find_set(name.lower()) is find_set(name.upper()) is params
    assert all(find_set(name) is params for name, params in MCELIECE_SETS.items())


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("frodokem976aes", r"did you mean FrodoKEM-976-AES\?"),
        ("FrodoKEM-640", "'FrodoKEM-640'; FrodoKEM's sets are FrodoKEM-640-SHAKE, .* prefix e$"),
        ("mceliece348", "the sets are mceliece348864, .*n=2048$"),
        (
            "kyber",
            (
                r"the sets are mceliece348864, .* FrodoKEM has sets such as FrodoKEM-640-SHAKE\. "
                r"XMSS has sets such as XMSS-SHA2_10_256\. ML-KEM has sets such as ML-KEM-512$"
            ),
        ),
    ],
)
def test_a_wrong_name_is_answered_with_the_right_ones(name, message):
    with pytest.raises(InputError, match=message):
        find_set(name)


@pytest.mark.parametrize("scheme", SCHEMES.values(), ids=SCHEMES)
def test_the_help_has_a_set_and_the_dialects_of_each_scheme(scheme, capsys):
    with pytest.raises(SystemExit):
        main(["--help"])
    own = capsys.readouterr().out.partition(f"\n{scheme.title}: ")[2].partition("\n\n")[0]
    assert all(name in own for name in (next(iter(scheme.sets)), *conventions_for(scheme).dialects))


def test_a_wrong_dialect_is_answered_with_the_right_ones(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["convert", "--dialect", "java"])
    assert "'java' is not one of iso, botan, bouncycastle, rfc9802" in capsys.readouterr().err
