"""What a player reads or hears, in their language, through a gettext catalogue.

Give whole sentences, written out in the call so that they can be extracted, with `{names}` for what varies.
"""

from gettext import NullTranslations

_catalogue = NullTranslations()


def use_catalogue(catalogue: NullTranslations) -> None:
    """There is one player at a time, so one catalogue serves the whole program."""
    global _catalogue
    _catalogue = catalogue


def tr(text: str, /, **values: object) -> str:
    return _catalogue.gettext(text).format(**values)


def tr_plural(one: str, many: str, count: int, /, **values: object) -> str:
    """The sentence gets `count` as `{count}`."""
    return _catalogue.ngettext(one, many, count).format(count=count, **values)


def tr_later(text: str, /) -> str:
    """Marks a constant for the catalogue. Give it to `tr` when it is shown."""
    return text


def capitalised(text: str) -> str:
    """For a sentence that begins with a name. Unlike `str.capitalize`, it leaves other capitals alone."""
    return text[:1].upper() + text[1:]
