"""Licences: the SPDX id of one as people type it, and what it allows someone who shares converted cases."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from convert.case import SourceInfo
from convert.errors import ConvertError

# Sources whose authors ask, beyond the licence, that no case be shown online. Each goes by a word of its name.
_KEPT_OFFLINE = {
    "medxpertqa": (
        "MedXpertQA's authors ask that none of its examples be put online in any form, and that it not be used for "
        "training (arXiv:2501.18362, Appendix A). Its licence doesn't demand that. To respect it, share the command "
        "that makes these cases, and not the cases."
    )
}


@dataclass(frozen=True)
class Terms:
    """Converted cases are adaptations of their source, so they are shared on its terms."""

    hub_name: str = "unknown"
    url: str | None = None
    credit: bool = False
    non_commercial: bool = False
    share_alike: bool = False
    no_derivatives: bool = False

    @property
    def known(self) -> bool:
        return self.hub_name != "unknown"

    @property
    def publishable(self) -> bool:
        return self.known and not self.no_derivatives

    @property
    def summary(self) -> str:
        conditions = {
            "give credit": self.credit,
            "non-commercial use only": self.non_commercial,
            "share alike": self.share_alike,
            "no derivatives": self.no_derivatives,
        }
        stated = "; ".join(condition for condition, applies in conditions.items() if applies)
        return stated or ("no conditions" if self.known else "terms not known")


# By SPDX id: the Hub's name for it, its conditions as Creative Commons would write them, and its typed spellings.
_LICENSES = {
    "MIT": ("mit", "BY", "mit"),
    "Apache-2.0": ("apache-2.0", "BY", "apache2 apache20 apachev2 apacheversion20"),
    "AFL-3.0": ("afl-3.0", "BY", "afl30"),
    "BSD-2-Clause": ("bsd-2-clause", "BY", "bsd2clause"),
    "BSD-3-Clause": ("bsd-3-clause", "BY", "bsd3clause"),
    "ODC-By-1.0": ("odc-by", "BY", "odcby odcby10"),
    "CDLA-Permissive-1.0": ("cdla-permissive-1.0", "BY", "cdlapermissive10"),
    "CDLA-Permissive-2.0": ("cdla-permissive-2.0", "BY", "cdlapermissive20"),
    "CDLA-Sharing-1.0": ("cdla-sharing-1.0", "BY-SA", "cdlasharing10"),
    "ODbL-1.0": ("odbl", "BY-SA", "odbl odbl10"),
    "GPL-2.0-only": ("gpl-2.0", "BY-SA", "gpl2 gplv2 gpl20 gpl20only"),
    "GPL-3.0-only": ("gpl-3.0", "BY-SA", "gpl3 gplv3 gpl30 gpl30only"),
    "CC0-1.0": ("cc0-1.0", "", "cc0 cc010 cczero cc010universal"),
    "PDDL-1.0": ("pddl", "", "pddl pddl10"),
    "Unlicense": ("unlicense", "", "un"),
    "LicenseRef-Public-Domain": ("other", "", "publicdomain"),
}
# The Hub refuses a card whose licence is not on its list. These are the Creative Commons ones that it names singly.
_HUB_VERSIONS = {
    "BY": ("2.0", "2.5", "3.0", "4.0"),
    "BY-SA": ("3.0", "4.0"),
    "BY-ND": ("4.0",),
    "BY-NC": ("2.0", "3.0", "4.0"),
    "BY-NC-SA": ("2.0", "3.0", "4.0"),
    "BY-NC-ND": ("3.0", "4.0"),
}
_BY_SPELLING = {spelling: spdx for spdx, (*_, spellings) in _LICENSES.items() for spelling in spellings.split()}
_CLAUSES = {"creativecommons": "cc", "attribution": "by", "noncommercial": "nc", "sharealike": "sa"}
_NOISE = re.compile(r"https?://(?:www\.)?|\.org|licen[cs]es?|international|unported|legalcode|^the\b|[\W_]")
_CC_SPELLING = re.compile(r"ccby(nc)?(sa|nd)?v?(10|20|25|30|[1-4]0?)?")
_CC_ID = re.compile(r"(?:LicenseRef-)?CC-(?P<terms>BY(?:-NC)?(?:-SA|-ND)?)(?:-(?P<version>\d\.\d)(?:-\w+)?)?")
_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9.+-]*")


def normalise_license(typed: str) -> str:
    """ "cc by 4.0" gives CC-BY-4.0, and "CC BY" LicenseRef-CC-BY. An unknown name becomes a LicenseRef too."""
    typed = typed.strip()
    if typed.startswith("LicenseRef-") and _ID.fullmatch(typed):
        return typed
    spelling = re.sub(r"noderiv(?:ative)?s", "nd", _NOISE.sub("", typed.lower()))
    for clause, short in _CLAUSES.items():
        spelling = spelling.replace(clause, short)
    if spelling in _BY_SPELLING:
        return _BY_SPELLING[spelling]
    if match := _CC_SPELLING.fullmatch(spelling):
        name = "-".join(["CC", "BY", *(clause.upper() for clause in match.groups()[:2] if clause)])
        return f"{name}-{'.'.join(match[3].ljust(2, '0'))}" if match[3] else f"LicenseRef-{name}"
    words = re.findall(r"[A-Za-z0-9.]+", typed)
    if not words:
        raise ConvertError(f"{typed!r} is not a licence. Give an SPDX id, such as CC-BY-4.0 or MIT.")
    return "LicenseRef-" + "-".join(words)


def any_version(license_id: str) -> str:
    """The id that "CC-BY" is read as, which stands for every version of CC BY."""
    family = re.match(r"CC-BY(?:-N[CD]|-SA)*", license_id)
    return f"LicenseRef-{family[0]}" if family else license_id


def terms_of(license_id: str) -> Terms:
    if match := _CC_ID.fullmatch(license_id):
        terms, version = match["terms"], match["version"]
        hub_name = f"cc-{terms.lower()}-{version}" if version in _HUB_VERSIONS[terms] else "cc"
    elif license_id in _LICENSES:
        hub_name, terms, _ = _LICENSES[license_id]
    else:
        return Terms()
    url = None if license_id.startswith("LicenseRef-") else f"https://spdx.org/licenses/{license_id}.html"
    return Terms(hub_name, url, "BY" in terms, "NC" in terms, "SA" in terms, "ND" in terms)


def authors_requests(sources: Iterable[SourceInfo]) -> list[str]:
    """Found by name, so that it holds for copies on the Hub or on disk, and for folders of any release."""
    names = " ".join(f"{source.name} {source.hub_id or ''}" for source in sources).lower()
    return [request for word, request in _KEPT_OFFLINE.items() if word in names]
