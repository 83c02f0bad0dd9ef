"""What a sentence of a language pack's examples can do, and the tags that its words can have."""

from patience_app.language.controls import DEAL_NUMBER, QUESTIONS

PLAY, DEAL = "play", "deal"
ORDERS = (PLAY, DEAL)
TALK, MUSING, CALLED_OFF = NOTHING = "talk", "musing", "called_off"
# These move cards, and the last turn or the table says which.
AGAIN, DEAL_UNTIL, ALL_UP, TAKE_HINT, OTHER_ONE, TWIN = RUNS = (
    *("again", "deal_until", "all_up", "take_hint", "other_one", "twin"),
)
LEFTMOST, RIGHTMOST, LAST, DESCRIBED = DESCRIPTIONS = ("leftmost", "rightmost", "last", "described")
REGRET = "regret"  # Such as "oops", which is an undo only just after a move.
EXCLAMATION = "exclamation"  # Such as "oh no", which may be about a card, and so only asks.
BUTTON, SWITCH_ON, SWITCH_OFF = "button", "switch_on", "switch_off"  # Of whichever label is named.
PLAY_NAMED = "play_named"  # Of whichever game is named.

# Each control is an act too.
ACTS = (
    *(*ORDERS, TALK, MUSING, CALLED_OFF, *RUNS, *DESCRIPTIONS, REGRET, EXCLAMATION),
    *(BUTTON, SWITCH_ON, SWITCH_OFF, PLAY_NAMED, DEAL_NUMBER, *QUESTIONS),
)

SLOTS = {
    "Fv": "from_value",
    "Fs": "from_suit",
    "Fc": "from_column",
    "Fw": "from_hand",
    "Fh": "from_foundation",
    "Fe": "from_cell",
    "Tv": "to_value",
    "Ts": "to_suit",
    "Tc": "to_column",
    "Th": "to_foundation",
    "Tg": "to_columnempty",
    "Te": "to_cell",
    "Tw": "to_waste",
}
IT, ONTO_IT, ACROSS = "Fp", "Tp", "Ta"
DEALS, TIMES, CARDS, ONCE_MORE = "D", "N", "K", "MORE"
REORDERS, POSTPONES = "AFTER", "BEFORE"  # The order that follows is done sooner, or last.
EITHER = {"Fn": ("Fv", "Fc"), "Tn": ("Tv", "Tc")}  # As in "five to six": both are cards, or both columns.
TAGS = (
    *"vscwhgep",
    *SLOTS,
    *EITHER,
    IT,
    ONTO_IT,
    ACROSS,
    DEALS,
    TIMES,
    CARDS,
    ONCE_MORE,
    REORDERS,
    POSTPONES,
    "FIX",
    "X",
    "B",
)
