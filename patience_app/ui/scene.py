"""One `View` on one surface, repainting only the parts that have changed."""

from dataclasses import replace

from pygame import Rect, Surface

from patience_app.game.moves import Move
from patience_app.session.view import ShownMove, View
from patience_app.ui import panel, screens
from patience_app.ui.table.badges import badge_rects
from patience_app.ui.table.celebration import Celebration
from patience_app.ui.table.marks import Marks
from patience_app.ui.table.table_layout import USUAL_ACROSS, Style, across, card_width, table_width
from patience_app.ui.table.table_view import TableView, felt
from patience_app.ui.widgets.blocks import Piece, Target
from patience_app.ui.widgets.look import Look
from patience_app.ui.widgets.parts import Attention, paint_meter
from patience_app.ui.widgets.shapes import Point, box

_VEIL = 130  # How much the table darkens under a screen, out of 255.


def regions(look: Look, size: Point, columns: float = USUAL_ACROSS) -> tuple[Rect, Rect, Rect]:
    """The toolbar, the table and the panel. They depend on nothing that happens in play.

    Larger text widens the panel only into room that the cards have no use for.
    """
    width, height = size
    bar = Rect(0, 0, width, look.px(2.3))
    below = Rect(0, bar.bottom, width, height - bar.height)
    usual = look.scaled(look.usual_em / look.em)
    side = max(
        _side_width(usual, width), min(_side_width(look, width), width - table_width(below.height, columns))
    )
    table, panel = _beside(look, below, side)
    foot = max(usual.px(14), min(look.px(14), below.height // 3))
    if card_width((width, below.height - foot)) > card_width(table.size) * 1.1:  # An upright window.
        table = Rect(0, bar.bottom, width, below.height - foot)
        panel = Rect(0, table.bottom, width, foot)
    return bar, table, panel


def _side_width(look: Look, width: int) -> int:
    return min(look.px(12), round(width * 0.4))


def _beside(look: Look, area: Rect, side: int) -> tuple[Rect, Rect]:
    """The table and the panel, side by side."""
    table, panel = Rect(0, area.y, area.width - side, area.height), Rect(0, area.y, side, area.height)
    if look.left_handed:
        return table.move_to(left=panel.right), panel
    return table, panel.move_to(left=table.right)


def _style(look: Look) -> Style:
    return Style(look.pack.band, look.left_handed)


def place_of(view: View) -> object:
    """It changes whenever a press would come to answer something else."""
    if view.screen:
        return view.screen.name, view.screen.title
    return view.asleep, view.choices, any(button.key == "yes" for button in view.toolbar)


class Scene:
    def __init__(self, view: View, size: Point) -> None:
        look = Look.of(view.settings, size)
        self.table = TableView(regions(look, size, across(view.game.rules))[1], view.game.table, _style(look))
        self.pieces: tuple[Piece, ...] = ()  # All the text and buttons, as last laid out.
        self.typed = ""  # The command being typed.
        self.hover: Target | None = None
        self.clicked_at: Point | None = None  # If the latest press was a click.
        self._opened_at: Point | None = None
        self._view = view
        self._celebration: Celebration | None = None
        self._stage = Rect()  # What lies behind a screen.
        self._panels: list[Rect] = []
        self._laid_out: object = None
        self._table_drawn: object = None
        self._level: float | None = None

    @property
    def moving(self) -> bool:
        return self._celebration.moving if self._celebration else self.table.moving

    def damage(self) -> None:
        """The surface has lost its picture."""
        self._laid_out = self._table_drawn = None

    def target_at(self, point: Point) -> Target | None:
        rects: dict[Target, Rect] = {p.target: p.rect for p in self.pieces if p.target is not None}
        labels = {} if self._view.screen else badge_rects(self.table.layout, self._view.choices)
        return next(
            (target for target, rect in (*rects.items(), *labels.items()) if rect.collidepoint(point)), None
        )

    def draw(self, surface: Surface, view: View, now: float, density: float = 1.0) -> bool:
        """True if anything was painted."""
        look = Look.of(view.settings, surface.size, density)
        level, hand = view.microphone.level, self.table.hand
        quiet_view = replace(view, microphone=replace(view.microphone, level=0.0))
        content = (surface.size, look, quiet_view, self.typed, self.hover)
        changed = content != self._laid_out
        if changed:
            self._lay_out(surface.size, look, view, now)
            self._laid_out = content

        marks = _marks(view)
        table = (look, self.table.layout, marks, hand.chosen, hand.offset, view.screen)
        table_changed = self.moving or table != self._table_drawn
        self._table_drawn = table
        repaint = changed or (table_changed and view.screen is not None)
        if repaint:
            self._draw_surround(surface, look, marks, now)
        if view.screen is None and table_changed:
            self.table.draw(surface, look, marks, now)
        if repaint or level != self._level:
            for piece in self.pieces:
                if piece.meter:
                    paint_meter(surface, piece.rect, look.palette, level)
        painted, self._level = repaint or table_changed or level != self._level, level
        return painted

    def _lay_out(self, size: Point, look: Look, view: View, now: float) -> None:
        bar, table_area, side = regions(look, size, across(view.game.rules))
        table, screen = view.game.table, view.screen
        if place_of(view) != place_of(self._view):
            self._opened_at = self.clicked_at
        if screen is None:
            numbered = next((choice.number for choice in view.choices if choice.move == view.focus), None)
            attention = Attention(view.focus if isinstance(view.focus, str) else numbered, self.hover)
            self.pieces = panel.toolbar(look, view, attention, bar)
            self.pieces += panel.panel(look, view, self.typed, attention, side)
            self._panels = [side, bar]
        else:
            attention = Attention(view.focus if isinstance(view.focus, str) else None, self.hover)
            strip = screens.strip(look, view, self.typed, Rect((0, 0), size))
            self._stage = Rect(0, 0, size[0], size[1] - strip.height)
            self.pieces = strip.at(*self._stage.bottomleft)
            self._panels = [Rect(self._stage.bottomleft, (size[0], strip.height))]
            if shown := _shown_move(view):
                table = shown.table
                table_area, side = _beside(look, self._stage, min(look.px(16), round(size[0] * 0.4)))
                self.pieces += screens.sidebar(look, screen, attention, side)
                self._panels.insert(0, side)
            else:
                self.pieces += screens.dialog(look, screen, attention, self._stage, self._opened_at)
            self.table.hand.let_go()

        self.table.show(table_area, table, _style(look))
        before, self._view = self._view.game, view
        if not view.game.moves and (view.game.tables[0] != before.tables[0] or len(before.moves) > 1):
            self.table.deal_out(now)
        won = table.won and screen is not None and screen.name == "won"
        self._celebration = (self._celebration or Celebration(now)) if won else None

    def _draw_surround(self, surface: Surface, look: Look, marks: Marks, now: float) -> None:
        """Everything but the table of a game in play, which is drawn by itself."""
        view, palette = self._view, look.palette
        if self._celebration:
            self._celebration.draw(surface, look, self._stage, self.table.layout, now)
        elif _shown_move(view):
            self.table.draw(surface, look, marks, now)
        elif view.screen:
            surface.blit(felt(surface.size, palette))
            self.table.draw(surface, look, marks, now)
            veil = Surface(self._stage.size, 0, surface)
            veil.set_alpha(_VEIL)
            surface.blit(veil)
        for rect in self._panels:
            box(surface, rect, 0, palette.panel, palette.hover, look.px(0.05))
        for piece in self.pieces:
            if piece.paint:
                piece.paint(surface, piece.rect)


def _shown_move(view: View) -> ShownMove | None:
    extras = view.screen.extras if view.screen else ()
    return next((extra for extra in extras if isinstance(extra, ShownMove)), None)


def _marks(view: View) -> Marks:
    if view.screen:
        return Marks(hint=shown.move, deal_label=view.deal_label) if (shown := _shown_move(view)) else Marks()
    focus = view.focus if isinstance(view.focus, Move) else None
    return Marks(view.choices, view.hint, focus, view.named, view.deal_label)
