import pytest

from convert.errors import ConvertError
from convert.licenses import normalise_license


@pytest.mark.parametrize(
    ("typed", "spdx"),
    [
        ("mit", "MIT"),
        ("The MIT License", "MIT"),
        ("Apache License 2.0", "Apache-2.0"),
        ("cc by 4.0", "CC-BY-4.0"),
        ("CC-BY-NC-SA 4", "CC-BY-NC-SA-4.0"),
        ("Creative Commons Attribution-NonCommercial-NoDerivatives 4.0 International", "CC-BY-NC-ND-4.0"),
        ("https://creativecommons.org/licenses/by-sa/2.5/", "CC-BY-SA-2.5"),
        ("CC BY", "LicenseRef-CC-BY"),
        ("cc0", "CC0-1.0"),
        ("LicenseRef-CC-BY-NC", "LicenseRef-CC-BY-NC"),
        ("Internal use only", "LicenseRef-Internal-use-only"),
    ],
)
def test_spellings(typed, spdx):
    assert normalise_license(typed) == spdx
    assert normalise_license(spdx) == spdx


def test_a_licence_needs_a_name():
    with pytest.raises(ConvertError, match="SPDX"):
        normalise_license("?")
