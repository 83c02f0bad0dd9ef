"""How to play, in pictures. The words are whole without them, for a player who only listens."""

from patience_app.game.cards import parse_card
from patience_app.game.rules import Rules
from patience_app.messages import tr
from patience_app.session.app import App
from patience_app.session.pages import Page, Pressable
from patience_app.session.view import Picture, Rows


def how_to_play_page(app: App, help_link: Pressable) -> Page:
    items = [help_link]
    if app.player.settings.text_size > 100:
        # All four fit a small window only in smaller letters than this player has asked for.
        items.append(Pressable("rule_by_rule", lambda: app.pages.open(_RuleByRule(app).page)))
    return Page("how_to_play", tr("How to play"), items=items, extras=(_rules(app.play.game.rules),))


class _RuleByRule:
    def __init__(self, app: App) -> None:
        self._rules, self._shown = _rules(app.play.game.rules), 0

    def page(self) -> Page:
        rows, pictures, n = self._rules.rows, self._rules.pictures, self._shown
        title = tr("Rule {number} of {count}", number=n + 1, count=len(rows))
        return Page(
            "rule", title, items=[Pressable("more", self._turn)], extras=(Rows((rows[n],), (pictures[n],)),)
        )

    def _turn(self) -> None:
        self._shown = (self._shown + 1) % len(self._rules.rows)


def _rules(game: Rules) -> Rows:
    rules = game.help()
    rows = tuple((rule.heading, rule.text) for rule in rules)
    return Rows(rows, tuple(_picture(rule.source, rule.target) for rule in rules))


def _picture(*piles: str) -> Picture:
    source, target = (
        tuple(None if name == "?" else parse_card(name) for name in pile.split()) for pile in piles
    )
    return Picture(source, target)
