"""Ways to say less. Each is offered once, just after it would have saved the player some words."""

from collections import Counter
from collections.abc import Iterator

from patience_app.game import hints
from patience_app.game.moves import DEAL, Move
from patience_app.language.acts import ALL_UP, DEAL_UNTIL
from patience_app.language.wording import describe
from patience_app.messages import tr
from patience_app.session.player import Player
from patience_app.session.view import Tip
from patience_app.turns.events import Event, Moved, Started, Undone

AUTO_PLAY, AUTO_DEAL, SEEN_CARD = "auto_play", "auto_deal", "seen_card"
OFFERED = "tips_offered"  # A setting of the profile.
# How many moves a player makes that each would have made for them, before it is offered.
AFTER = {DEAL_UNTIL: 3, ALL_UP: 2, AUTO_PLAY: 3, AUTO_DEAL: 12}
SHOWN_FOR = 6  # Moves. It must outlast a player's first try at a sound of their own.


class Tips:
    def __init__(self, player: Player) -> None:
        self._player, self._counts, self._age = player, Counter[str](), 0
        self.tip: Tip | None = None
        stored = player.profile.settings().get(OFFERED)
        self._offered = [name for name in stored if isinstance(name, str)] if isinstance(stored, list) else []

    def follow(self, event: Event) -> None:
        if isinstance(event, Started | Undone):
            self.tip = None
        elif isinstance(event, Moved) and event.by not in ("auto", "redo"):
            self._count(event)

    def _count(self, moved: Moved) -> None:
        move, before, counts = moved.move, moved.before.table, self._counts
        alone = not (moved.said and moved.by == "voice" and len(moved.said.decision.moves) > 1)
        counts[DEAL_UNTIL] = (counts[DEAL_UNTIL] + 1) * (alone and move == DEAL)
        counts[ALL_UP] = (counts[ALL_UP] + 1) * (alone and move != DEAL and move == Move(move.card))
        counts[AUTO_PLAY] += alone and move == hints.safe_move(before)
        counts[AUTO_DEAL] += move == DEAL and hints.must_deal(before)
        self._age += 1
        if self._age >= SHOWN_FOR:
            self.tip = None
        if alone and not self.tip and (tip := next(self._due(), None)):
            self.tip, self._age = tip, 0
            self._offered.append(tip.key.split()[0])
            self._player.profile.set_setting(OFFERED, self._offered)

    def _due(self) -> Iterator[Tip]:
        player, game, phrase = self._player, self._player.dialogue.game, self._player.language.phrase
        due = {name for name, count in AFTER.items() if self._counts[name] >= count}.difference(self._offered)
        own = tr("For a sound of your own, make it and then press that button.")
        if DEAL_UNTIL in due and game.table.waste:
            text = tr("To deal in one go, say “{phrase}”.", phrase=phrase(DEAL_UNTIL))
            yield Tip(DEAL_UNTIL, f"{text} {own}")
        if ALL_UP in due and game.rules.builds_suits:
            text = tr("To send up all that can go, say “{phrase}”.", phrase=phrase(ALL_UP))
            yield Tip(ALL_UP, f"{text} {own}")
        settings = {
            AUTO_PLAY: tr("Cards that are no longer needed can go up by themselves."),
            AUTO_DEAL: tr("I can deal for you whenever no card can move."),
        }
        for name, text in settings.items():
            if name in due and not getattr(player.settings, name):
                how = tr("Say “{phrase}”.", phrase=" ".join([phrase(name), tr("on")]))
                yield Tip(f"{name} True", f"{text} {how}")
        if SEEN_CARD not in self._offered and not game.table.waste:
            for move in player.dialogue.situation().further_on:
                text = tr(
                    "Name a card that you have seen in the stock, and I will deal round to it: “{move}”.",
                    move=describe(game.table, move),
                )
                yield Tip(SEEN_CARD, text)
