"""Everything that the window shows, as immutable values. Equal views look the same."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from patience_app.game.cards import Card
from patience_app.game.game import Game
from patience_app.game.moves import Move
from patience_app.game.table import Table
from patience_app.session.settings import Settings

MOST_BUTTONS = 8  # What fits on one screen at 800x600 with text at 200%.
TOOLBAR = "toolbar"  # As the focus: all its buttons, behind one stop of the scan.
ONWARD = (
    "more",
    "back",
)  # These only turn pages, so they can be pressed again where they lead.


@dataclass(frozen=True)
class Button:
    key: str  # For `Session.press`.
    label: str  # Saying it presses the button.
    value: str = ""  # A setting's present value, or another short remark, shown beside the label.
    number: int | None = None  # Saying or typing it presses the button too.


@dataclass(frozen=True)
class Choice:
    """A numbered move, drawn on the table."""

    number: int
    move: Move
    wording: str


@dataclass(frozen=True)
class TextField:
    """It takes the keyboard's text for as long as it is shown."""

    text: str
    suggested: bool = False  # The player did not type it, so typing starts afresh.


@dataclass(frozen=True)
class Meter:
    """A large microphone meter, drawn from `View.microphone` and `View.partial`."""


@dataclass(frozen=True)
class Progress:
    label: str
    done: float  # From 0 to 1.


@dataclass(frozen=True)
class ShownMove:
    table: Table
    move: Move


@dataclass(frozen=True)
class Picture:
    """Two piles, with an arrow from one to the other. None is a card that lies face down."""

    source: tuple[Card | None, ...]
    target: tuple[Card | None, ...]


@dataclass(frozen=True)
class Rows:
    """Two columns of text, such as words and their meanings. At most seven rows."""

    rows: tuple[tuple[str, str], ...]
    pictures: tuple[Picture, ...] = ()  # One for each row, or none. They add nothing to its words.


@dataclass(frozen=True)
class Curve:
    """The learning curve: (commands spoken so far, share played right with no question)."""

    points: tuple[tuple[int, float], ...]


@dataclass(frozen=True)
class Calendar:
    first: date  # Of its month.
    won: frozenset[int]
    today: int | None


Extra = TextField | Meter | Progress | ShownMove | Rows | Curve | Calendar


@dataclass(frozen=True)
class Screen:
    """A menu or prompt over the table."""

    name: str  # Stable across languages: "menu", "won", "guide" and so on.
    title: str
    text: str = ""
    buttons: tuple[Button, ...] = ()
    extras: tuple[Extra, ...] = ()
    spoken: str = ""  # Said aloud while speech is off, to a player who may not have found it yet.


@dataclass(frozen=True)
class MicrophoneSign:
    listening: bool = False
    status: str = ""  # A few words, such as the device in use or "Loading the speech model".
    level: float = 0.0  # From 0 to 1, in coarse steps, so that a quiet room leaves the view equal.


@dataclass(frozen=True)
class Transcript:
    """The last utterance, with one of the 13 tags for each word."""

    words: tuple[str, ...]
    tags: tuple[str, ...]


class Tone(StrEnum):
    """The kind of a reply, for its icon and its sound."""

    PLAIN = "plain"
    PLAYED = "played"
    ASKED = "asked"
    REFUSED = "refused"
    WON = "won"


@dataclass(frozen=True)
class Reply:
    """What the game did last, as a sentence."""

    text: str = ""
    tone: Tone = Tone.PLAIN
    serial: int = 0  # Rises with each reply, so that a repeated one sounds again.


@dataclass(frozen=True)
class Notice:
    """A standing problem with its remedy, or a download. It never blocks play."""

    text: str
    progress: float | None = None


@dataclass(frozen=True)
class Tip:
    """A way to say less."""

    key: str  # That of its button, if it has one.
    text: str


@dataclass(frozen=True)
class Sharing:
    """Whether the player's voice is being recorded, or heard in another room."""

    text: str
    on: bool


@dataclass(frozen=True)
class View:
    game: Game
    settings: Settings
    player: str = ""
    screen: Screen | None = None  # While there is one, only its buttons can be pressed.
    toolbar: tuple[Button, ...] = ()  # The buttons beside the table. At most seven.
    choices: tuple[Choice, ...] = ()  # A question (up to three) or "show moves" (up to nine).
    hint: Move | None = None
    focus: Move | str | None = None  # The move, or the key of the button, that Enter or the switch takes.
    asleep: bool = False
    microphone: MicrophoneSign = MicrophoneSign()
    partial: str = ""  # The words so far, while the player speaks or pauses.
    named: tuple[Card, ...] = ()  # The cards that those words are about.
    transcript: Transcript | None = None
    waiting: str = ""  # Words that were not played. The next move teaches them.
    reply: Reply = Reply()
    tip: Tip | None = None
    sayable: tuple[str, ...] = ()  # Some of what could be said next.
    notice: Notice | None = None
    sharing: Sharing | None = None
    closed: bool = False  # The player has quit.
    deal_label: str = ""  # What to say for a deal. It goes on the stock when that is pointed out.
    seconds: int | None = None  # The time played, if the clock is on.
    score: int | None = None
    worded: bool = True  # If not, nothing that is drawn or spoken may put a move into words.
