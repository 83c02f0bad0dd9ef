"""One `View` on one surface, repainting only the parts that have changed."""

from dataclasses import replace

from pygame import Rect, Surface

from patience_app.game.moves import Move
from patience_app.session.view import ShownMove, View
from patience_app.ui import panel, screens
from patience_app.ui.blocks import Piece, Target
from patience_app.ui.celebration import Celebration
from patience_app.ui.look import Look
from patience_app.ui.marks import Marks, label_rects
from patience_app.ui.shapes import Point, box
from patience_app.ui.table_view import TableView, felt
from patience_app.ui.widgets import Attention, paint_meter

_VEIL = 130  # How much the table darkens under a screen, out of 255.


def regions(look: Look, size: Point) -> tuple[Rect, Rect, Rect]:
    """The toolbar, the table and the panel. They depend on nothing that happens in play."""
    width, height = size
    bar = look.px(2.6)
    side = min(look.px(15 if width < look.px(64) else 17), round(width * 0.4))
    return (
        Rect(0, 0, width, bar),
        Rect(0, bar, width - side, height - bar),
        Rect(width - side, bar, side, height - bar),
    )


class Scene:
    def __init__(self, view: View, size: Point) -> None:
        self.table = TableView(regions(Look.of(view.settings, size), size)[1], view.game.table)
        self.pieces: tuple[Piece, ...] = ()  # All the text and buttons, as last laid out.
        self.typed = ""  # The command being typed.
        self.hover: Target | None = None
        self._view = view
        self._celebration: Celebration | None = None
        self._stage = Rect()  # What lies behind a screen.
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
        labels = {} if self._view.screen else label_rects(self.table.layout, self._view.choices)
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
        bar, table_area, side = regions(look, size)
        table, screen = view.game.table, view.screen
        if screen is None:
            numbered = next((choice.number for choice in view.choices if choice.move == view.focus), None)
            attention = Attention(view.focus if isinstance(view.focus, str) else numbered, self.hover)
            self.pieces = panel.toolbar(look, view, attention, bar)
            self.pieces += panel.panel(look, view, self.typed, attention, side)
        else:
            attention = Attention(view.focus if isinstance(view.focus, str) else None, self.hover)
            strip = screens.strip(look, view, self.typed, Rect((0, 0), size))
            self._stage = Rect(0, 0, size[0], size[1] - strip.height)
            self.pieces = strip.at(*self._stage.bottomleft)
            if shown := _shown_move(view):
                table, table_area = shown.table, Rect(0, 0, table_area.width, self._stage.height)
                self.pieces += screens.sidebar(
                    look, screen, attention, Rect(side.x, 0, side.width, self._stage.height)
                )
            else:
                self.pieces += screens.dialog(look, screen, attention, self._stage)
            self.table.hand.let_go()

        self.table.show(table_area, table)
        before, self._view = self._view.game, view
        if not view.game.moves and (view.game.deck != before.deck or len(before.moves) > 1):
            self.table.deal_out(now)
        won = table.won and screen is not None and screen.name == "won"
        self._celebration = (self._celebration or Celebration(now)) if won else None

    def _draw_surround(self, surface: Surface, look: Look, marks: Marks, now: float) -> None:
        """Everything but the table of a game in play, which is drawn by itself."""
        view, palette, area = self._view, look.palette, self.table.layout.area
        bar, _, side = regions(look, surface.size)
        if view.screen is None:
            panels = [side, bar]
        else:
            panels = [Rect(self._stage.bottomleft, (surface.width, surface.height - self._stage.bottom))]
            if self._celebration:
                self._celebration.draw(surface, look, self._stage, self.table.layout, now)
            elif _shown_move(view):
                self.table.draw(surface, look, marks, now)
                panels.insert(0, Rect(area.topright, (side.width, area.height)))
            else:
                surface.blit(felt(surface.size, palette))
                self.table.draw(surface, look, marks, now)
                veil = Surface(self._stage.size, 0, surface)
                veil.set_alpha(_VEIL)
                surface.blit(veil)
        for rect in panels:
            box(surface, rect, 0, palette.panel, palette.hover, look.px(0.05))
        for piece in self.pieces:
            if piece.paint:
                piece.paint(surface, piece.rect)


def _shown_move(view: View) -> ShownMove | None:
    extras = view.screen.extras if view.screen else ()
    return next((extra for extra in extras if isinstance(extra, ShownMove)), None)


def _marks(view: View) -> Marks:
    if view.screen:
        return Marks(hint=shown.move) if (shown := _shown_move(view)) else Marks()
    focus = view.focus if isinstance(view.focus, Move) else None
    return Marks(view.choices, view.hint, focus, view.named, view.worded)
