"""Finding utterances by their words, or by anything else that is known of them."""

from collections.abc import Iterator
from functools import lru_cache

from grammar_learner.examples import split_words
from patience_app.language.wording import describe
from patience_app.transcripts.speakers import Speaker, Spoken


def matches(query: str, speaker: Speaker, spoken: Spoken) -> bool:
    """Each part between commas must be found, from the start of a word. Case and punctuation do not count."""
    wanted = [_plain(part) for part in query.split(",") if split_words(part)]
    facts = [_plain(fact) for fact in _facts(speaker, spoken)]
    return bool(wanted) and all(any(part in fact for fact in facts) for part in wanted)


def _facts(speaker: Speaker, spoken: Spoken) -> Iterator[str]:
    yield from (spoken.transcript, " ".join(spoken.heard.words), speaker.name, spoken.id, spoken.mark or "")
    yield from (*spoken.notes, *spoken.corrected_by, *spoken.repairs)
    yield "checked" if spoken.checked else "unchecked"
    if spoken.table and spoken.move:
        yield describe(spoken.table, spoken.move)
    if spoken.plan:
        yield f"visit {spoken.plan.number}"
    states = {"no move": spoken.frame is None, "undone": spoken.undone, "note": bool(spoken.notes)}
    yield from (state for state, holds in states.items() if holds)


@lru_cache(maxsize=50_000)
def _plain(text: str) -> str:
    return " " + " ".join(split_words(text))
