"""The report's two charts. Series differ in shape as well as colour, so that they print in black."""

from collections.abc import Sequence
from datetime import date
from math import ceil, floor, log10
from xml.etree.ElementTree import Element

from grammar_learner.markup import tag
from patience_app.report.findings import interval
from patience_app.teaching.progress import Tally

WIDTH, HEIGHT = 760, 250
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 716, 14, 200
_MOST_TICKS = 7


def by_date(checks: Sequence[tuple[date, Tally]], days: Sequence[tuple[date, Tally]]) -> Element | None:
    """Only what has enough commands for a percentage is drawn."""
    checks, days = ([one for one in series if one[1].share is not None] for series in (checks, days))
    ordinals = [day.toordinal() for day, _ in (*checks, *days)]
    if not ordinals:
        return None
    first, span = min(ordinals), max(ordinals) - min(ordinals)

    def across(ordinal: int) -> float:
        return (ordinal - first) / span if span else 0.5

    marks = []
    for series, kind in ((days, "play"), (checks, "check")):
        points = [(_x(across(day.toordinal())), _y(tally.share or 0)) for day, tally in series]
        marks.append(_line(points, kind))
        for (x, y), (day, tally) in zip(points, series, strict=True):
            note = tag("title", f"{day}: {tally.right} of {tally.total}")
            if kind == "play":
                marks.append(tag("rect", note, x=x - 4, y=y - 4, width=8, height=8, class_=kind))
            elif bounds := interval(tally):
                marks.append(tag("line", x1=x, x2=x, y1=_y(bounds[0]), y2=_y(bounds[1]), class_="interval"))
                marks.append(tag("circle", note, cx=x, cy=y, r=5, class_=kind))
    step = max(1, ceil(span / (_MOST_TICKS - 1)))
    step = step if step < 4 else 7 * ceil(step / 7)
    ticks = [(across(n), str(date.fromordinal(n))) for n in range(first, first + span + 1, step)]
    return _chart("The share of commands understood at once, by date", "Date", ticks, marks)


def by_command(curve: Sequence[tuple[int, float]]) -> Element:
    """A step for each run of commands, so that the line starts at the very first."""
    total = curve[-1][0]
    starts = (0, *(end for end, _ in curve))
    points = [
        (_x(count / total), _y(share))
        for start, (end, share) in zip(starts, curve, strict=False)
        for count in (start, end)
    ]
    unit = 10 ** max(0, floor(log10(total / _MOST_TICKS)))
    step = next(unit * n for n in (1, 2, 5, 10) if total / (unit * n) <= _MOST_TICKS)
    ticks = [(count / total, str(count)) for count in range(0, total + 1, step)]
    title = "The share of commands understood at once, from the first command"
    return _chart(title, "Commands so far", ticks, [_line(points, "check")])


def _chart(title: str, axis: str, ticks: Sequence[tuple[float, str]], marks: Sequence[Element]) -> Element:
    grid = []
    for share in (0, 0.25, 0.5, 0.75, 1):
        grid.append(tag("line", x1=_LEFT - 12, x2=_RIGHT + 12, y1=_y(share), y2=_y(share), class_="grid"))
        grid.append(tag("text", f"{share:.0%}", x=_LEFT - 18, y=_y(share) + 4, text_anchor="end"))
    for place, label in ticks:
        grid.append(tag("line", x1=_x(place), x2=_x(place), y1=_BOTTOM, y2=_BOTTOM + 6, class_="grid"))
        grid.append(tag("text", label, x=_x(place), y=_BOTTOM + 22, text_anchor="middle"))
    caption = tag("text", axis, x=_x(0.5), y=HEIGHT - 6, text_anchor="middle")
    return tag("svg", *grid, caption, *marks, viewBox=f"0 0 {WIDTH} {HEIGHT}", role="img", aria_label=title)


def _line(points: Sequence[tuple[float, float]], kind: str) -> Element:
    return tag("polyline", points=" ".join(f"{x},{y}" for x, y in points), class_=kind)


def _x(share: float) -> float:
    return round(_LEFT + share * (_RIGHT - _LEFT), 1)


def _y(share: float) -> float:
    return round(_BOTTOM - share * (_BOTTOM - _TOP), 1)
