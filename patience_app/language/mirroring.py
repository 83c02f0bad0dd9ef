"""A language for the left-handed table, where "top left" and no longer "top right" names the foundations."""

from dataclasses import replace

from patience_app.language.pack import Language


def mirrored(language: Language) -> Language:
    """Names for columns stay as they are, since columns count from the left for either hand."""
    columns = language.starter.words.get("column", {})
    sides = list(zip(columns.get("left", ()), columns.get("right", ()), strict=False))
    opposite = dict(sides) | {right: left for left, right in sides}
    numbers = {word for words in columns.values() for word in words}
    same_as = {
        tuple(opposite.get(word, word) for word in other) if numbers.isdisjoint(usual) else other: usual
        for other, usual in language.phrasebook.same_as.items()
    }
    return replace(language, phrasebook=replace(language.phrasebook, same_as=same_as))
