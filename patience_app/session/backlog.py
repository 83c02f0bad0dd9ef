"""Speech waits while the tutor retrains, and whatever is done after it waits behind it."""

from collections import deque
from collections.abc import Callable
from functools import partial
from math import inf

from patience_app.session.app import App
from patience_app.speech.events import Event, Level, Lull, MicrophoneStatus, NothingHeard
from patience_app.speech.heard import Heard
from patience_app.turns.turn_taking import TurnTaking

LONGEST_WAIT = 4.0  # Seconds that speech waits for the tutor. It then makes do with the last model.
STALE = 10.0  # Seconds. Speech that was held up for longer is not acted on.

Step = Callable[[], object]


class Backlog:
    def __init__(
        self,
        app: App,
        turns: TurnTaking,
        hear: Callable[[Heard], None],
        tutor_is_ready: Callable[[], bool],
        on_speech: Callable[[], None],
    ) -> None:
        """`on_speech` is called as an utterance arrives, and `hear` when its turn comes."""
        self._app, self.turns = app, turns
        self._hear, self._tutor_is_ready, self._on_speech = hear, tutor_is_ready, on_speech
        self.speaking = False
        self._queue: deque[tuple[Step, bool]] = deque()  # With whether it is speech.
        self._learning_since: float | None = None

    def __bool__(self) -> bool:
        return bool(self._queue)

    def add(self, step: Step, is_speech: bool) -> None:
        """Something done by hand, which ends whatever was being said."""
        self._queue += [(self.turns.close, False), (step, is_speech), (self._app.pages.refresh, False)]

    def next_step(self) -> Step | None:
        """None if there is none, or it has to wait."""
        if not self._queue:
            return None
        _, is_speech = self._queue[0]
        if (is_speech or self.turns.held) and self.waits_for_tutor():
            return None
        return self._queue.popleft()[0]

    def drop(self) -> None:
        self._queue.clear()
        self.turns.drop()

    def waits_for_tutor(self) -> bool:
        """Never for long: the player must be heard even if training has frozen."""
        now = self._app.clock()
        if self._tutor_is_ready():
            self._learning_since = None
        elif self._learning_since is None:
            self._learning_since = now
        return self._learning_since is not None and now - self._learning_since < LONGEST_WAIT

    def take_in(self, events: list[Event]) -> None:
        """Queue what the listener has reported, except for speech that has gone stale."""
        heard_until = max((event.time for event in events if isinstance(event, Level)), default=-inf)
        if (held := self.turns.held) and heard_until - held.ended > STALE + self.turns.pause:
            self.turns.drop()
        for event in events:
            piece = event.heard if isinstance(event, Lull) else event
            if isinstance(piece, Heard) and heard_until - piece.ended > STALE:
                self._queue += [(self.turns.nothing_heard, False), (self.turns.drop, False)]
            else:
                self._queue_event(event)

    def _queue_event(self, event: Event) -> None:
        match event:
            case Heard():
                self._on_speech()
                self._app.last_heard_with = None
                self._queue.append((partial(self._hear, event), True))
            case Lull():
                self._queue.append((partial(self.turns.lull, event.heard), True))
            case NothingHeard():
                self._queue.append((self.turns.nothing_heard, False))
            case Level():
                self.speaking = event.speaking
                if not event.speaking and (self.turns.held or self._queue):
                    self._queue.append((partial(self.turns.silent_until, event.time), True))
            case MicrophoneStatus():
                self._queue.append((self._app.pages.refresh if event.is_open else self.turns.drop, False))
