"""A month, with the days on which the daily deal was won."""

from calendar import monthcalendar

from patience_app.messages import tr
from patience_app.session.view import Calendar
from patience_app.ui.blocks import Block, boxed, column, line, row
from patience_app.ui.look import Look
from patience_app.ui.text import line_height


def month(look: Look, calendar: Calendar, width: int) -> Block:
    palette, gap = look.palette, look.px(0.2)
    size = (width - 6 * gap) // 7, line_height(look.em) + 2 * gap

    def day(number: int) -> Block:
        won = number in calendar.won
        face = line(str(number or ""), look.em, palette.dark if won else palette.text, won).centred(*size)
        border = palette.focus if number == calendar.today else None
        return (
            boxed(face, look, (0, 0), palette.accent if won else palette.raised, border) if number else face
        )

    # Translators: the days of the week, from Monday, with spaces between them.
    names = (
        line(name, look.px(0.85), palette.quiet).centred(*size) for name in tr("Mo Tu We Th Fr Sa Su").split()
    )
    weeks = monthcalendar(calendar.first.year, calendar.first.month)
    return column([row(names, gap), *(row(map(day, week), gap) for week in weeks)], gap)
