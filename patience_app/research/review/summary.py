"""A corpus in figures, and its commonest command structures, as in Figure 5 of van de Loo et al."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from tabulate import tabulate

from grammar_learner.examples import UNKNOWN, Words
from grammar_learner.frames import OUTSIDE
from patience_app.language.frames import DEALCARD, MOVECARD
from patience_app.research.review.annotation import Annotation, By
from patience_app.research.review.collection import Collection
from patience_app.research.review.speakers import Speaker

WORDS_SHOWN, STRUCTURES_SHOWN = 30, 8
# Of a structure's commands, the share that must have a word in some place for it to be shown at all,
# and for it to be shown with no brackets.
_SOMETIMES, _ALWAYS = 0.2, 0.9

_Annotated = Sequence[tuple[Speaker, Annotation]]


class Structure(NamedTuple):
    commands: int
    speakers: int
    words: list[str]  # An example, with what is often left out in brackets.
    tags: list[str]


class _Parts(NamedTuple):
    tags: tuple[str, ...]  # One for each chunk.
    chunks: tuple[Words, ...]
    between: tuple[Words, ...]  # The untagged words before each chunk, and after the last.


def summarise(collection: Collection) -> str:
    commands = [
        (speaker, collection.annotate(speaker, spoken))
        for speaker in collection.speakers
        for spoken in speaker.commands
    ]
    counts = "\n\n".join(filter(None, [_counts(collection.speakers, commands), _left_out(collection)]))
    if not commands:
        return counts
    vocabulary = _vocabulary(commands)
    deals = Counter(" ".join(a.words) for _, a in commands if a.words and a.oracle[0].name == DEALCARD.name)
    card_moves = [(speaker, a) for speaker, a in commands if a.oracle[0].name == MOVECARD.name]
    sections = {
        f"Vocabulary: {len(vocabulary)} words, {sum(n == 1 for n in vocabulary.values())} said only once": (
            _in_columns(vocabulary.most_common(WORDS_SHOWN), 5)
        ),
        "Commonest movecard structures, with [optional words]": "\n\n".join(
            f"{one.commands} of {len(card_moves)} ({one.commands / len(card_moves):.0%}), "
            f"from {one.speakers} of {len(collection.speakers)} speakers\n"
            + tabulate([one.words, one.tags], tablefmt="plain", disable_numparse=True)
            for one in structures(card_moves)[:STRUCTURES_SHOWN]
        ),
        "Commonest dealcard commands": _in_columns(deals.most_common(STRUCTURES_SHOWN), 1),
    }
    whose = (
        f"Of {len(commands)} commands, {sum(a.transcript_by == By.PERSON for _, a in commands)} have a "
        f"person's transcript and {sum(a.tags_by == By.PERSON for _, a in commands)} a person's tags. "
        "The rest are the machine's."
    )
    return "\n\n".join([counts, whose, *(f"{title}\n\n{text}" for title, text in sections.items() if text)])


def structures(commands: _Annotated) -> list[Structure]:
    """Commands that name the same slots in the same order have one structure. Commonest first."""
    alike: dict[tuple[str, ...], list[tuple[str, _Parts]]] = defaultdict(list)
    for speaker, annotation in commands:
        if (parts := _parts(annotation)).tags:
            alike[parts.tags].append((speaker.id, parts))
    found = [
        Structure(len(group), len({speaker for speaker, _ in group}), *_example([p for _, p in group]))
        for group in alike.values()
    ]
    return sorted(found, key=lambda structure: -structure.commands)


def _parts(annotation: Annotation) -> _Parts:
    tags: list[str] = []
    chunks: list[Words] = []
    between: list[Words] = [()]
    for tag, run in groupby(zip(annotation.words, annotation.tags, strict=True), key=lambda pair: pair[1]):
        words = tuple(word for word, _ in run)
        if tag == OUTSIDE:
            between[-1] = words
        else:
            tags.append(tag)
            chunks.append(words)
            between.append(())
    return _Parts(tuple(tags), tuple(chunks), tuple(between))


def _example(group: Sequence[_Parts]) -> tuple[list[str], list[str]]:
    """One command that was really said, whose untagged words are the most usual ones."""
    usual = [Counter(parts.between[place] for parts in group) for place in range(len(group[0].between))]
    # Words that are only sometimes said are to be shown, so their absence counts for little.
    chosen = max(
        group,
        key=lambda parts: sum(
            counts[words] if words else min(counts[words], _SOMETIMES * len(group))
            for counts, words in zip(usual, parts.between, strict=True)
        ),
    )
    cells = []
    for counts, words, chunk, tag in zip(
        usual, chosen.between, (*chosen.chunks, ()), (*chosen.tags, ""), strict=True
    ):
        for word in words:
            filled = sum(n for other, n in counts.items() if word in other or len(other) >= len(words))
            shape = "{}" if filled >= _ALWAYS * len(group) else "[{}]"
            cells.append((shape.format(word), shape.format(OUTSIDE)))
        cells += [(word, tag) for word in chunk]
    return [word for word, _ in cells], [tag for _, tag in cells]


def _counts(speakers: Sequence[Speaker], commands: _Annotated) -> str:
    def figures(name: str, some: Sequence[Speaker]) -> list[object]:
        theirs = [(speaker, a) for speaker, a in commands if any(speaker is one for one in some)]
        games = [len(game.moves) for speaker in some for game, _ in speaker.games]
        plans = {spoken.plan for speaker in some for spoken in speaker.spoken if spoken.plan}
        visit = [", ".join(sorted({plan.condition for plan in plans})), len({plan.number for plan in plans})]
        return [
            name,
            *(visit if len(some) == 1 else ["", ""]),
            sum(len(speaker.spoken) for speaker in some),
            len(theirs),
            len(games),
            f"{sum(games) / len(games):.1f}" if games else "",
            f"{sum(len(a.words) for _, a in theirs) / len(theirs):.1f}" if theirs else "",
            len(_vocabulary(theirs)),
        ]

    heads = ["Speaker", "Condition", "Visits", "Utterances", "Commands", "Games"]
    rows = [[*heads, "Moves\na game", "Words a\ncommand", "Vocabulary"]]
    rows += [list(map(str, figures(speaker.name, [speaker]))) for speaker in speakers]
    if not any(row[1] for row in rows[1:]):
        rows = [[row[0], *row[3:]] for row in rows]
    elif len(speakers) > 1:
        rows.append(list(map(str, figures("All", speakers))))
    align = ["left", *["right"] * (len(rows[0]) - 1)]
    table = tabulate(rows[1:], rows[0], disable_numparse=True, colalign=align)
    mean = f"\n\n{len(commands) / len(speakers):.1f} commands a participant." if len(speakers) > 1 else ""
    return table + mean


def _left_out(collection: Collection) -> str:
    repaired = sum(bool(one.repairs) for speaker in collection.speakers for one in speaker.spoken)
    return " ".join([*collection.absences, *([f"Utterances repaired: {repaired}."] if repaired else [])])


def _vocabulary(commands: _Annotated) -> Counter[str]:
    return Counter(word for _, annotation in commands for word in annotation.words if word != UNKNOWN)


def _in_columns(counted: Sequence[tuple[str, int]], across: int) -> str:
    cells = [f"{count:5} {text}" for text, count in counted]
    rows = [cells[start : start + across] for start in range(0, len(cells), across)]
    width = max(map(len, cells), default=0) + 1
    return "\n".join("".join(cell.ljust(width) for cell in row).rstrip() for row in rows)
