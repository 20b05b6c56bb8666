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
