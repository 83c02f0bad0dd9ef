"""Scripted players, all synthetic. The learner is tuned on `TUNING`, and never on `HELD_OUT`.

    python -m benchmarks.players FOLDER

writes a replay for each, with its answer key, and first-words.jsonl for the gate's cases.
"""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from zlib import crc32

from patience_app.game.cards import format_deck
from patience_app.game.game import Game
from patience_app.research.replay.scripted import Manner, Scripted, scripted_games

RANKS = "ace, two, three, four, five, six, seven, eight, nine, ten, jack, queen, king"
SUITS = "clubs, diamonds, hearts, spades"
TALK = (
    *("is it raining", "i could do with a nine", "that queen is stuck", "what a mess", "come in", "not now"),
    *(
        "see you at six",
        "the next bus is late",
        "move over a bit",
        "i never get a red king",
        "lovely",
        "oh no",
    ),
    *("put the kettle on", "has the ten of hearts gone", "turn the light on", "top of the morning"),
)

PLAIN = Manner(
    RANKS,
    SUITS,
    onto_card=["(put|move|) (the|) {FV} of {FS} (on|onto|to) (the|) {TV} of {TS}"] * 3
    + ["(the|) {FS~} {FV} on (the|) {TS~} {TV}"],
    to_foundation=["(put|move|) (the|) {FV} of {FS} (to the foundation/TF|up/TF)"],
    to_gap=["(the|) {FV} of {FS} (to|into) the (gap/TCE|empty/TCE column/TCE)"],
    deals=["deal", "next card", "turn one over"],
    talk=TALK,
)
RAMBLING = replace(
    PLAIN,
    onto_card=[
        "(i'd like|let's have|) the {FV} of {FS} {run} (on|over on|under) the {TV} of {TS} (thanks||)",
        "(stick|pop) the {FS~} {FV} on the {TS~} {TV}",
        "on the {TV} of {TS} put the {FV} of {FS}",
    ],
    run_card="and the {rank} of {suit}",
    fillers=["um", "erm", "like"],
    restarts=["no", "no wait", "i mean", "erm", ""],
)
CARD_ONLY = replace(
    PLAIN,
    onto_card=["{FV} of {FS}", "(the|) {FV} of {FS}", "{FV} (of|) {FS} to (column/TC|) {TC}"],
    to_foundation=["{FV} of {FS}", "{FV} of {FS} away/TF"],
    to_gap=["{FV} of {FS}"],
    deals=["go", "go on"],
)
SIDES = replace(
    PLAIN,
    onto_card=["{FS~} {FV} (from the|) {FC~} (to|on) {TS~} {TV}", "{FS~} {FV} on {TS~} {TV} {TC~}"],
    to_foundation=["{FS~} {FV} out/TF", "{FV} of {FS} out/TF"],
    to_gap=["{FS~} {FV} to (the|) space/TCE"],
    deals=["cards", "up"],
    draw=3,
)
NICKNAMES = Manner(
    "spot, duck, crab, sailboat, nickel, boot, hockey stick, snake, niner, dime, hook, mum, dad",
    "puppy, ice, valentine, digger",
    onto_card=["{FS} {FV} (onto|meets) {TS} {TV}", "{TS} {TV} takes {FS} {FV}"],
    to_foundation=["retire/TF {FS} {FV}", "{FS} {FV} is done/TF"],
    to_gap=["park/TCE {FS} {FV}"],
    deals=["gimme", "keep going"],
    talk=TALK,
)
GERMAN = Manner(
    "ass, zwei, drei, vier, fünf, sechs, sieben, acht, neun, zehn, bube;buben, dame, könig",
    "kreuz, karo, herz, pik",
    onto_card=[
        "(leg|) (die|) {FS} {FV2} auf (die|) {TS} {TV2}",
        "{FS} {FV} an {TS} {TV}",
        "(die|) {FS~} {FV} zur {TS2~} {TV2}",
    ],
    to_foundation=["{FS} {FV} (nach oben/TF|ablegen/TF)"],
    to_gap=["{FS} {FV} auf das freie/TCE feld/TCE"],
    deals=["weiter", "neue karte", "nächste karte bitte"],
    talk=["wo ist die herz dame", "ach je", "mach das fenster zu", "ich brauche eine rote sechs", "na gut"],
    colours="rote;roten, schwarze;schwarzen",
    fillers=["äh", "also"],
)
POLISH = Manner(
    "as;asa;asie, dwójka;dwójkę;dwójce, trójka;trójkę;trójce, czwórka;czwórkę;czwórce, piątka;piątkę;piątce,"
    "szóstka;szóstkę;szóstce, siódemka;siódemkę;siódemce, ósemka;ósemkę;ósemce,"
    "dziewiątka;dziewiątkę;dziewiątce, dziesiątka;dziesiątkę;dziesiątce, walet;waleta;walecie,"
    "dama;damę;damie, król;króla;królu",
    "trefl, karo, kier, pik",
    onto_card=["{FV} {FS} na {TV2} {TS}", "połóż {FV2} {FS} na {TV3} {TS}", "na {TV2} {TS} {FV} {FS}"],
    to_foundation=["{FV} {FS} do góry/TF", "odłóż/TF {FV2} {FS}"],
    to_gap=["{FV} {FS} na puste/TCE miejsce/TCE"],
    deals=["dalej", "następna karta"],
    talk=["gdzie jest as pik", "ojej", "która godzina", "nie ma miejsca na króla", "zaraz wracam"],
)
TURKISH = Manner(
    "as;ası;asa, ikili;ikiliyi;ikiliye, üçlü;üçlüyü;üçlüye, dörtlü;dörtlüyü;dörtlüye, beşli;beşliyi;beşliye,"
    "altılı;altılıyı;altılıya, yedili;yediliyi;yediliye, sekizli;sekizliyi;sekizliye,"
    "dokuzlu;dokuzluyu;dokuzluya, onlu;onluyu;onluya, vale;valeyi;valeye, kız;kızı;kıza, papaz;papazı;papaza",
    "sinek, karo, kupa, maça",
    onto_card=["{FS} {FV2} {TS} {TV3} (koy|)", "{TS} {TV3} {FS} {FV2} koy", "{FS~} {FV} {TS~} {TV3}"],
    to_foundation=["{FS} {FV2} yukarı/TF (koy|al|)", "{FS} {FV} yukarı/TF"],
    to_gap=["{FS} {FV2} boş/TCE yere/TCE (koy|)"],
    deals=["çek", "kart aç", "yeni kart"],
    talk=["saat kaç", "kupa kız nerede", "hay aksi", "bir çay alayım", "kapıyı aç"],
    colours="kırmızı, siyah",
)
SPANISH = Manner(
    "as, dos, tres, cuatro, cinco, seis, siete, ocho, nueve, diez, jota, reina, rey",
    "tréboles, diamantes, corazones, picas",
    onto_card=["(pon|mueve|) el {FV} de {FS} {run} (sobre|en) el {TV} de {TS}", "{FV} {FS~} al {TV} {TS2~}"],
    to_foundation=["(sube/TF el {FV} de {FS}|{FV} de {FS} arriba/TF)"],
    to_gap=["el {FV} de {FS} al hueco/TCE"],
    deals=["otra", "otra carta", "roba"],
    talk=["dónde está el rey", "vaya", "qué hora es", "me falta un siete rojo", "ahora voy"],
    colours="rojo;roja, negro;negra",
    run_card="y el {rank} de {suit}",
    fillers=["eh", "pues"],
    restarts=["no", "digo"],
)
JAPANESE = Manner(
    "eesu, ni, san, yon, go, roku, nana, hachi, kyuu, juu, jakku, kuiin, kingu",
    "kurabu, daiya, haato, supeedo",
    onto_card=["{FS} no {FV} o {TS} no {TV} (ni|e) (oite|)", "{TS} no {TV} ni {FS} no {FV}"],
    to_foundation=["{FS} no {FV} o (ue/TF e|agete/TF)"],
    to_gap=["{FS} no {FV} o aki/TCE ni"],
    deals=["tsugi", "mekutte"],
    talk=["eeto", "haato no kingu wa doko", "ocha kudasai", "muzukashii ne", "ima nanji"],
)
COLUMNS = replace(
    PLAIN,
    onto_card=["(from|) {FC} (to|onto) {TC}", "(move|) {FC} over to (pile/TC|) {TC}"],
    to_foundation=["{FC} (up/TF|to the top/TF)", "clear/TF {FC}"],
    to_gap=["(from|) {FC} to {TC}"],
    deals=["flip", "flip it"],
    waste="spare",
)
LETTERS = replace(
    COLUMNS,
    onto_card=["{TC} from {FC}"],
    to_gap=["{TC} from {FC}"],
    to_foundation=["score/TF {FC}"],
    columns="alpha, bravo, charlie, delta, echo, foxtrot, golf",
    deals=["shuffle"],
)


def _shortened(style: Manner, deals: Sequence[str], foundation: str) -> Manner:
    """The same player later on: fewer words, and some new ones."""
    return replace(
        style,
        onto_card=["{FV} {FS} {TV} {TS}", "{FV} on {TV}"],
        to_foundation=["{FV} {FS} " + foundation, "{FV} " + foundation],
        deals=deals,
    )


TUNING = {
    "plain": [PLAIN],
    "rambling": [RAMBLING],
    "card-only": [CARD_ONLY],
    "sides": [SIDES],
    "columns": [COLUMNS],
    "nicknames": [NICKNAMES],
    "german": [GERMAN],
    "polish": [POLISH],
    "drifting": [PLAIN, replace(_shortened(PLAIN, ["up"], "off/TF"), ranks=RANKS.replace("jack", "boy"))],
}
BACKWARD = replace(
    PLAIN,
    onto_card=[
        "{TV} of {TS} (wants|has) {FV} of {FS}",
        "{TS~} {TV} wants {FS~} {FV}",
        "{FV} of {FS} joins {TV} of {TS}",
    ],
    to_foundation=["cash/TF (the|) {FV} of {FS}", "{FV} of {FS} sleeps/TF"],
)
# For the gate, which must see the starter misread a player's own sentences, and meet enough illegal commands.
CARELESS = {
    f"careless-{name}": [replace(style, mistakes=0.35)]
    for name, style in {
        "backward": BACKWARD,
        "plain": PLAIN,
        "columns": COLUMNS,
        "nicknames": NICKNAMES,
        "german": GERMAN,
        "polish": POLISH,
    }.items()
}
HELD_OUT = {
    "turkish": [TURKISH],
    "spanish": [SPANISH],
    "japanese": [JAPANESE],
    "letters": [LETTERS],
    "swapped": [replace(PLAIN, suits="flowers, diamonds, hearts, clubs", deals=["hint", "top"], draw=3)],
    "tiring": [RAMBLING, _shortened(RAMBLING, ["again", "one more"], "home/TF")],
}


def as_lines(steps: Iterable[Game | Scripted]) -> list[dict[str, object]]:
    lines: list[dict[str, object]] = []
    for step in steps:
        if isinstance(step, Game):
            lines.append({"deck": format_deck(step.deck), "draw": step.table.rules.draw})
            continue
        turn, kind = step
        said = {"say": turn.said, "kind": kind, "tags": turn.tags} if turn.said else {}
        lines.append(said | {"move": str(turn.move) if turn.move else None})
    return lines


def as_first_words(lines: Iterable[dict[str, object]]) -> Iterator[dict[str, object]]:
    """Each utterance as a saying for a new profile, on the table that it was said at."""
    for line in lines:
        if "deck" in line:
            deck, before = line["deck"], list[object]()
        elif "say" in line:
            yield line | {"deck": deck, "before": [*before]}
        before += [{"move": line["move"]}] if line.get("move") else []


def write_players(folder: Path, commands: int = 250) -> None:
    for group, players in (("tuning", TUNING | CARELESS), ("held-out", HELD_OUT)):
        (folder / group).mkdir(parents=True, exist_ok=True)
        for name, styles in players.items():
            lines = as_lines(scripted_games(styles, commands, crc32(name.encode())))
            text = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
            (folder / group / f"{name}.jsonl").write_text(text, encoding="utf-8")
    careless = [replace(style, mistakes=0.6) for style in (PLAIN, CARD_ONLY, COLUMNS, RAMBLING)]
    first = as_first_words(as_lines(scripted_games(careless, commands, 0)))
    (folder / "first-words.jsonl").write_text(
        "".join(json.dumps(line) + "\n" for line in first), encoding="utf-8"
    )


if __name__ == "__main__":
    write_players(Path(sys.argv[1]))
