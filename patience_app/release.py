"""Which release of the program this is."""

from importlib.metadata import version


def number() -> str:
    return version("voice-patience")


def program() -> str:
    return f"Patience {number()}"
