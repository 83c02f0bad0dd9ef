"""Which controls can be spoken when. Their phrases are data, in each language's controls.toml."""

NUMBERS = tuple("123456789")
ANSWERS = ("yes", "no", "cancel", "back", "more", *NUMBERS)  # With these, every button can be reached.

# These lead to a screen, or away from listening, and work wherever the player is.
ANYWHERE = (
    "new_game",
    "restart",
    "previous_game",
    "games",
    "help",
    "how_to_play",
    "sleep",
    "menu",
    "settings",
    "profiles",
    "guide",
    "words",
    "statistics",
    "quit",
)

# On offer at the table even when there is nothing to answer.
RUN_CONTROLS = ("deal_until", "all_up")  # These come out as the moves that they make.
TABLE_CONTROLS = ("undo", "redo", "hint", "show_moves", *RUN_CONTROLS, "finish", "rescue", "wake", *ANYWHERE)

CHANCES = "tell_chances"  # Its answer takes a search, and so comes after the decision.
# These are asked and taught as controls are, but the table answers them.
QUESTIONS = (
    *("tell_waste", "tell_column", "tell_foundations", "tell_where", "tell_stock", "tell_table"),
    *("tell_cells", "tell_gaps", "tell_last", "tell_hidden", "tell_moves", CHANCES),
)
# A mistake with one of these costs nothing, so they need less certainty, and anybody may say them.
HARMLESS = ("hint", "help", "show_moves", "repeat", "hush", "back", "cancel", "pause_recording")
DEAL_NUMBER = "deal_number"  # It has no label, since the number is a part of what is said.
SWITCH_SOUND = "switch_sound"  # The lessons of this control are takes of the sound that works as a switch.
