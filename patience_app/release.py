"""Which release of the program this is."""

from importlib.metadata import version


def program() -> str:
    return f"Patience {version('voice-patience')}"
