"""Version numbers of a published data set."""

import re
from typing import Literal, NamedTuple, Self

from convert.errors import ConvertError

Step = Literal["none", "patch", "minor", "major"]
STEPS: tuple[Step, ...] = ("none", "patch", "minor", "major")

_NUMBER = r"(0|[1-9][0-9]{0,8})"
_TAG = re.compile(rf"v{_NUMBER}\.{_NUMBER}\.{_NUMBER}")


class Version(NamedTuple):
    major: int
    minor: int
    patch: int

    @classmethod
    def of_tag(cls, tag: str) -> Self | None:
        match = _TAG.fullmatch(tag)
        return cls(*map(int, match.groups())) if match else None

    @classmethod
    def parse(cls, text: str) -> Self:
        if version := cls.of_tag(f"v{text.strip().lower().removeprefix('v')}"):
            return version
        raise ConvertError(f"{text!r} is not a version. Give three numbers, as in --version 1.0.0.")

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}.{self.patch}"

    @property
    def tag(self) -> str:
        return f"v{self}"

    def after(self, step: Step) -> "Version":
        """The lowest version that may follow this one with a change of that size."""
        if step == "major":
            return Version(self.major + 1, 0, 0)
        if step == "minor":
            return Version(self.major, self.minor + 1, 0)
        return Version(self.major, self.minor, self.patch + 1)
