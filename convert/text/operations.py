"""Tells the name of an operation by its ending."""

OPERATION_ENDINGS = ("ectomy", "otomy", "ostomy", "plasty")


def names_operation(word: str) -> bool:
    return word.endswith(OPERATION_ENDINGS)
