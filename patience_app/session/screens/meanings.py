"""The player's words by what they mean, each with how well it works."""

from dataclasses import replace
from functools import partial

from patience_app.messages import tr, tr_later
from patience_app.session.app import App
from patience_app.session.guided.guide import practise
from patience_app.session.pages import Page, Pressable
from patience_app.session.screens.forgetting import forget_phrase_page, forget_word_page
from patience_app.session.screens.lessons import LessonBrowser, play_lesson, stored_lessons
from patience_app.session.screens.new_words import as_said
from patience_app.session.view import Rows
from patience_app.teaching.progress import Reliability, Tally, recordings_of, reliabilities, to_practise
from patience_app.teaching.spellings import SpokenWord
from patience_app.teaching.word_topics import Group, Sense, is_phrase, sense_name

MOST_WORDS = 3  # For one meaning. The rest are among the other words.
MOST_MISTAKES = 3

_TITLES = {
    Group.RANKS: tr_later("Your words for ranks"),
    Group.SUITS: tr_later("Your words for suits"),
    Group.PLACES: tr_later("Your words for places"),
    Group.CONTROLS: tr_later("Your words for controls"),
}


def meanings_page(app: App) -> Page:
    known = reliabilities(app.player.tutor)
    weak = ", ".join(sense_name(sense, app.player.language) for sense in to_practise(known.values()))
    items = [app.link(group.value, partial(_group_page, group=group)) for group in Group]
    return Page(
        "meanings",
        tr("What your words mean"),
        tr("To practise: {things}.", things=weak) if weak else "",
        [*items, app.link("other_words", _other_words_page)],
        unlisted=[_forget_word_item(app, word) for word, _, _ in app.player.tutor.meanings()],
    )


def _group_page(app: App, group: Group) -> Page:
    def show(sense: Sense) -> None:
        app.pages.open(_Meaning(app, sense).page)

    items = [
        Pressable(f"meaning {sense.value}", partial(show, sense), _in_brief(one), _word_for(app, sense))
        for sense, one in reliabilities(app.player.tutor).items()
        if sense.group is group
    ]
    return Page(group.value, tr(_TITLES[group]), items=items)


def _other_words_page(app: App) -> Page:
    known = reliabilities(app.player.tutor).values()
    listed = {word for one in known for word in _to_forget(one)}
    listed |= {
        w
        for one in known
        if is_phrase(one.sense)
        for word in one.words[:MOST_WORDS]
        for said in word.spellings
        for w in said.split()
    }
    items = [
        _forget_word_item(app, word, meaning)
        for word, meaning, _ in app.player.tutor.meanings()
        if word not in listed
    ]
    return Page("other_words", tr("Your other words"), "" if items else tr("There are none."), items)


class _Meaning:
    def __init__(self, app: App, sense: Sense) -> None:
        self._app, self._sense, self._heard = app, sense, 0

    def page(self) -> Page:
        app, sense = self._app, self._sense
        # A column is listed only for as long as it has a word.
        known = reliabilities(app.player.tutor).get(sense) or Reliability(sense, [], Tally.of([]), [])
        words = known.words[:MOST_WORDS]
        mistakes = known.mistakes(app.player.language, MOST_MISTAKES)
        rows = (
            (tr("You say"), ", ".join(map(_described, words)) or tr("no word yet")),
            (tr("Understood at once"), _in_full(known.tally)),
            *([(tr("Typed"), _in_full(known.typed))] if known.typed.total else []),
            *([(tr("Mistaken for"), mistakes)] if mistakes else []),
        )
        items = [
            Pressable("hear", partial(self._play, known)),
            Pressable("practise", partial(practise, app, sense)),
            Pressable("lessons", lambda: app.pages.open(LessonBrowser(app, sense).page)),
            *(self._forget_phrase_item(word) for word in words if is_phrase(sense)),
            *(_forget_word_item(app, word) for word in _to_forget(known)),
        ]
        return Page("meaning", _word_for(app, sense), items=items, extras=(Rows(rows),))

    def _forget_phrase_item(self, word: SpokenWord) -> Pressable:
        item = _forget_word_item(self._app, as_said(word.name))
        page = partial(forget_phrase_page, word=word, means=self._sense)
        return replace(self._app.link(item.key, page), label=item.label)

    def _play(self, known: Reliability) -> None:
        """Each press goes one further back."""
        recorded = recordings_of(known, stored_lessons(self._app, self._sense))
        play_lesson(self._app, recorded[self._heard % len(recorded)] if recorded else None)
        self._heard += 1


def _to_forget(known: Reliability) -> list[str]:
    """The recogniser's commonest words for a part of a move. A phrase is forgotten whole."""
    words = () if is_phrase(known.sense) else (word for said in known.spellings for word in said.split())
    return list(dict.fromkeys(words))[:MOST_WORDS]


def _described(word: SpokenWord) -> str:
    name = as_said(word.name)
    if word.typed:
        return tr("“{word}” (typed)", word=name)
    if len(word.spellings) > 1:
        return tr("“{word}” (heard in {count} ways)", word=name, count=len(word.spellings))
    return f"“{name}”"


def _word_for(app: App, sense: Sense) -> str:
    """A bare "five" or "back" would be taken for another button."""
    return tr("Word for {meaning}", meaning=sense_name(sense, app.player.language))


def _forget_word_item(app: App, word: str, meaning: str = "") -> Pressable:
    link = app.link(f"word {word}", partial(forget_word_page, word=word), meaning)
    return replace(link, label=f"{app.player.label('forget')} “{word}”")


def _in_brief(known: Reliability) -> str:
    said = f"“{as_said(known.words[0].name)}”" if known.words else tr("no word yet")
    right, total = known.tally.right, known.tally.total
    return tr("{words}, {right} of {total}", words=said, right=right, total=total) if total else said


def _in_full(tally: Tally) -> str:
    if not tally.total:
        return tr("not tried yet")
    if tally.share is None:
        return tr("{right} of {total}, too few to judge", right=tally.right, total=tally.total)
    return tr(
        "{right} of the last {total} ({share})",
        right=tally.right,
        total=tally.total,
        share=f"{tally.share:.0%}",
    )
