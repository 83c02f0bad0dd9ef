"""A language pack so small that it trains in a moment."""

import shutil

from patience_app.pack_files import PACKS, own_packs

EXAMPLES = """\
# A few shapes of English.

## mix
5 play $move {please|}
2 deal {deal|another}/D {card|}
2 undo $undo
1 hint {give me|i'd like} a hint
3 talk $plain

## move
{put|move|} $card:F {on|onto} $card:T
{put|} $card:F {up|home}:T/h
$card:F on $card:T {no|sorry}/FIX $card:T

## card
{the|} @low,court/v {of @suit/s|}

## undo
{undo|reverse} {that|it}
take {that|it} back

## plain
would you like some {tea|cake|soup}
the {cat|dog} is in the garden
leave the {door|café} open
bring the {washing|post} in

## words
low 1 ace
low 4 four
low 5 five 5
low 6 six
low 10 ten
court 11 jack knave
suit h hearts
suit s spades
suit d diamonds

## heard
four for
"""


def small_pack(text=EXAMPLES, code="xx"):
    (folder := own_packs() / code / "examples").mkdir(parents=True)
    for name in ("starter.toml", "controls.toml"):
        shutil.copy(PACKS / "en" / name, folder.parent)
    (folder / "all.txt").write_text(text, encoding="utf-8")
    return folder.parent
