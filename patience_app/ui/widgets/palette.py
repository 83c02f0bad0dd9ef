"""Every colour of the window, in the ordinary and the high-contrast look."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Palette:
    felt: str  # The middle of the table, where it is lightest.
    felt_edge: str
    outline: str  # Empty places, and the borders of buttons and fields.
    panel: str
    raised: str  # Buttons and boxes on a panel.
    hover: str
    text: str
    quiet: str  # Text that matters less.
    accent: str  # What is offered or chosen.
    focus: str  # Where the keyboard or the switch is.
    good: str
    warning: str
    dark: str  # Text on any of the four bright colours above, and the rim that sets them off from a card.
    paper: str
    inks: tuple[str, str, str, str]  # Clubs, diamonds, hearts, spades.
    # Diamonds stay warm and clubs cool, because columns are still built in alternating colours.
    four_inks: tuple[str, str, str, str]


ORDINARY = Palette(
    felt="#1d6247",
    felt_edge="#124231",
    outline="#b2d6c4",
    panel="#11261f",
    raised="#213f34",
    hover="#2f5647",
    text="#fbf8ef",
    quiet="#c6dccf",
    accent="#ffd45e",
    focus="#8fe6ff",
    good="#9be8ae",
    warning="#ffc2a6",
    dark="#0b1612",
    paper="#fffdf7",
    inks=("#191b22", "#c0182b", "#c0182b", "#191b22"),
    four_inks=("#14509e", "#b04e00", "#c0182b", "#191b22"),
)

HIGH_CONTRAST = Palette(
    felt="#000000",
    felt_edge="#000000",
    outline="#ffffff",
    panel="#000000",
    raised="#161616",
    hover="#3a3a3a",
    text="#ffffff",
    quiet="#ffffff",
    accent="#ffe600",
    focus="#4df0ff",
    good="#7dff9b",
    warning="#ffc2a6",
    dark="#000000",
    paper="#ffffff",
    inks=("#000000", "#b00012", "#b00012", "#000000"),
    four_inks=("#003a99", "#8f4000", "#b00012", "#000000"),
)


def _dyed(*colours: str) -> Palette:
    names = ("felt", "felt_edge", "outline", "panel", "raised", "hover", "quiet")
    return replace(ORDINARY, **dict(zip(names, colours, strict=True)))  # type: ignore[arg-type]


# The ordinary look's other cloths, with panels to match.
FELTS = {
    "green": ORDINARY,
    "blue": _dyed("#1f5585", "#14385a", "#b9d2e8", "#10212f", "#203a50", "#2e4f6b", "#c8d9e8"),
    "plum": _dyed("#69305a", "#451e3b", "#e3c3da", "#271523", "#412a3b", "#583a50", "#e2cfdc"),
    "slate": _dyed("#4a515b", "#30353c", "#ccd2da", "#1b1e23", "#32373f", "#464d57", "#d2d7de"),
}
