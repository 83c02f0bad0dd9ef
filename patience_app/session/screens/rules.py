"""How to play, in four pictures. The words are whole without them, for a player who only listens."""

from patience_app.game.cards import parse_card
from patience_app.messages import tr, tr_plural
from patience_app.session.app import App
from patience_app.session.pages import Item, Page
from patience_app.session.view import Picture, Rows


def how_to_play_page(app: App, help_link: Item) -> Page:
    items = [help_link]
    if app.player.settings.text_size > 100:
        # All four fit a small window only in smaller letters than this player has asked for.
        items.append(Item("rule_by_rule", lambda: app.pages.open(_RuleByRule(app).page)))
    return Page("how_to_play", tr("How to play"), items=items, extras=(_rules(app.play.table.draw),))


class _RuleByRule:
    def __init__(self, app: App) -> None:
        self._rules, self._shown = _rules(app.play.table.draw), 0

    def page(self) -> Page:
        rows, pictures, n = self._rules.rows, self._rules.pictures, self._shown
        title = tr("Rule {number} of {count}", number=n + 1, count=len(rows))
        return Page(
            "rule", title, items=[Item("more", self._turn)], extras=(Rows((rows[n],), (pictures[n],)),)
        )

    def _turn(self) -> None:
        self._shown = (self._shown + 1) % len(self._rules.rows)


def _rules(draw: int) -> Rows:
    rows = (
        (
            tr("Foundations"),
            tr("To win, move every card up to the four foundations: one for each suit, from ace to king."),
        ),
        (
            tr("Columns"),
            tr(
                "In the seven columns, a card goes on one that is one higher and of the other colour. "
                "Cards on it go along, and a hidden card turns up once it is free."
            ),
        ),
        (tr("Empty columns"), tr("Only a king, with any cards on it, may go to an empty column.")),
        (
            tr("Stock and waste"),
            tr_plural(
                "Deal a card from the stock to the waste, where the top card can be played. "
                "Go through the stock as often as you like.",
                "Deal {count} cards from the stock to the waste, where the top card can be played. "
                "Go through the stock as often as you like.",
                draw,
            ),
        ),
    )
    pictures = (_picture("2H", "AH"), _picture("? 6S 5H", "7D"), _picture("KC", ""), _picture("?", "9D"))
    return Rows(rows, pictures)


def _picture(*piles: str) -> Picture:
    source, target = (
        tuple(None if name == "?" else parse_card(name) for name in pile.split()) for pile in piles
    )
    return Picture(source, target)
