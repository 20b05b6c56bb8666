"""Errors meant for the user. Each message gives the place, the cause and the remedy."""


class ConvertError(Exception):
    """A wrong call, unreadable input or a failed service. Raised inside a stage, it stops the whole run."""

    exit_code = 2


class CheckFailedError(ConvertError):
    """The call was fine, but the data fails a check that the command depends on."""

    exit_code = 1


def require_choice(flag: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ConvertError(f"{flag} is {value!r}. Choose from: {', '.join(choices)}.")


def require_count(flag: str, value: int | None) -> None:
    if value is not None and not (type(value) is int and value >= 1):
        raise ConvertError(f"{flag} is {value!r}. Give a whole number of 1 or more.")


def require_known_format(place: object, version: object, newest: int, otherwise: str = "") -> None:
    """Refuses a stored file that a later release wrote. `otherwise` is a second remedy, beside upgrading."""
    if isinstance(version, int) and version > newest:
        raise ConvertError(
            f"{place} has format version {version}, and this medconvert reads up to {newest}. "
            f"Upgrade medconvert (pip install --upgrade medconvert){f', or {otherwise}' if otherwise else ''}."
        )
