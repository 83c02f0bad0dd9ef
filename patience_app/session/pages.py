"""Screens together with what their buttons do, and the way back through them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, inf

from grammar_learner.examples import Utterance
from patience_app.messages import tr
from patience_app.session.protected_questions import OPEN_FOR, Guard
from patience_app.session.view import MOST_BUTTONS, Button, Extra, Rows, Screen
from patience_app.teaching.word_topics import FIRST_NUMBERS

MOST_ROWS = 6


@dataclass(frozen=True)
class Pressable:
    """A button. Unless it has a label of its own, its key names a control, which gives the label."""

    key: str
    action: Callable[[], object]
    value: str = ""
    label: str = ""
    phrases: tuple[str, ...] = ()  # What may be said for one that is on no page.
    with_number: Callable[[int], object] | None = None  # In place of the action, if one was said.


@dataclass(frozen=True)
class Field:
    """What a page does with its text field."""

    edit: Callable[[str], None]
    submit: Callable[[], None]


@dataclass(frozen=True)
class Page:
    name: str
    title: str
    text: str = ""
    items: Sequence[Pressable] = ()
    extras: tuple[Extra, ...] = ()
    rows: Sequence[tuple[str, str]] = ()
    unlisted: Sequence[Pressable] = ()  # Short cuts for the voice, to what buttons reach in more steps.
    # The control of the button that leaves. If no item has it, one is added that goes back.
    way_out: str = "back"
    field: Field | None = None
    # Given whatever is said that presses no button.
    on_speech: Callable[[Utterance, bytes | None], None] | None = None
    recording: bool = False  # Any words may be the answer here.
    numbered: bool = True  # Whether its buttons answer to numbers.
    asks_for: str = ""  # The control being recorded, which therefore does not act.
    guard: str = ""  # For a question that talk must not answer: the control whose phrase agrees.
    wary: bool = False  # One word answers it, so it closes if it is left, and a "yes" amid talk is doubted.
    on_any_sound_twice: Callable[[Utterance], None] | None = None
    least_pace: float = 0.0  # Scanning rests at least this long on each button.
    greeting: str = ""  # Said after its title even with speech off, and on every page opened from it.
    outdated: Callable[[], bool] | None = None  # For a page that changes with nothing being pressed.


@dataclass
class _Visit:
    name: str
    make: Callable[[], Page]
    guard: Guard | None
    greets: bool
    opened: float
    sheet: int = 0  # Which part of a long page is shown.
    first: int = 0  # The place of the button that is number one.


class Pages:
    """The stack of open pages. The top one is built anew after `refresh`."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._stack: list[_Visit] = []
        self._page: Page | None = None

    def __bool__(self) -> bool:
        return bool(self._stack)

    def open(self, make: Callable[[], Page]) -> None:
        """Asking again for a page that is open goes back to it, so that the way out stays short."""
        page = make()
        names = [visit.name for visit in self._stack]
        if page.name in names:
            del self._stack[names.index(page.name) :]
        # Such a question never lies in wait beneath another page.
        self._stack = [visit for visit in self._stack if not visit.guard]
        guard = Guard(self._clock()) if page.guard else None
        self._stack.append(_Visit(page.name, make, guard, bool(page.greeting), self._clock()))
        self._page = page

    def is_open(self, name: str) -> bool:
        """On top, or beneath another page."""
        return any(visit.name == name for visit in self._stack)

    def back(self) -> None:
        del self._stack[-1:]
        self.refresh()

    def close(self) -> None:
        self._stack.clear()
        self.refresh()

    def expire(self, slowness: float) -> bool:
        """Close a question that talk might answer. `slowness` is seconds more for a scanning player."""
        since = self.guard.since if self.guard else self._stack[-1].opened if self and self.page.wary else inf
        left = self._clock() - since > OPEN_FOR + slowness
        if left:
            self.back()
        return left

    @property
    def guard(self) -> Guard | None:
        return self._stack[-1].guard if self._stack else None

    def refresh(self) -> None:
        self._page = None

    @property
    def page(self) -> Page:
        if self._page and self._page.outdated and self._page.outdated():
            self.refresh()
        self._page = self._page or self._stack[-1].make()
        return self._page

    @property
    def greeting(self) -> str:
        """That of the first page, in the present language."""
        if not (self._stack and self._stack[0].greets):
            return ""
        return (self.page if len(self._stack) == 1 else self._stack[0].make()).greeting

    @property
    def place(self) -> str:
        return f"{self.page.name} {self._sheet()}" if self else ""

    def items(self) -> list[Pressable]:
        """Every button of the page. Those on other sheets can be spoken too."""
        return [*self.page.unlisted, *self.page.items, *self._ways_on()]

    def shown_items(self) -> list[Pressable]:
        sheets = self._item_sheets()
        return [*sheets[self._sheet() % len(sheets)], *self._ways_on()]

    def numbered_items(self) -> list[Pressable]:
        return self.shown_items()[self._first() :] if self.page.numbered else []

    @property
    def outnumbers_three(self) -> bool:
        return self.page.numbered and (self._sheets() > 1 or len(self.page.items) > len(FIRST_NUMBERS))

    def move_numbers_on(self) -> None:
        """To the next three buttons, on this sheet or the next."""
        sheets, first = self._item_sheets(), self._first() + len(FIRST_NUMBERS)
        if first < len(sheets[self._sheet() % len(sheets)]):
            self._stack[-1].first = first
        else:
            self._turn()

    def screen(self, label: Callable[[str], str], how: str = "") -> Screen:
        """`how` tells how to work it."""
        page, sheet, sheets = self.page, self._sheet(), self._sheets()
        rows = tuple(page.rows[sheet * MOST_ROWS :][:MOST_ROWS])
        greeting, numbers = self.greeting, {item.key: n for n, item in enumerate(self.numbered_items(), 1)}
        return Screen(
            page.name,
            page.title
            if sheets == 1
            else tr("{title} ({page} of {pages})", title=page.title, page=sheet + 1, pages=sheets),
            "\n".join(filter(None, (page.text, how))),
            tuple(
                Button(item.key, item.label or label(item.key), item.value, numbers.get(item.key))
                for item in self.shown_items()
            ),
            (*page.extras, Rows(rows)) if rows else page.extras,
            greeting and f"{page.title}. {greeting}",
        )

    def _ways_on(self) -> list[Pressable]:
        more = [Pressable("more", self._turn)] if self._sheets() > 1 else []
        has_way_out = any(item.key == self.page.way_out for item in self.page.items)
        return more if has_way_out else [*more, Pressable(self.page.way_out, self.back)]

    def _item_sheets(self) -> list[Sequence[Pressable]]:
        items, room = self.page.items, MOST_BUTTONS - 2
        return (
            [items]
            if len(items) < MOST_BUTTONS
            else [items[n : n + room] for n in range(0, len(items), room)]
        )

    def _sheets(self) -> int:
        return max(len(self._item_sheets()), ceil(len(self.page.rows) / MOST_ROWS))

    def _sheet(self) -> int:
        return min(self._stack[-1].sheet, self._sheets() - 1)

    def _first(self) -> int:
        first = self._stack[-1].first
        return first if first < len(self.shown_items()) else 0

    def _turn(self) -> None:
        self._stack[-1].sheet, self._stack[-1].first = (self._sheet() + 1) % self._sheets(), 0
