"""A session with a real profile and learner, a hand-wound clock, and speech that needs no microphone."""

from random import Random

from grammar_learner.examples import RESTRICTED, UNKNOWN, Hypothesis, Utterance, split_words
from patience_app.game.cards import FULL_DECK, parse_card, parse_deck
from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import parse_move
from patience_app.session.launch import Launch
from patience_app.session.session import Session
from patience_app.speech.audio import BYTES_PER_SECOND
from patience_app.speech.events import Level, Lull, MicrophoneState, MicrophoneStatus, ModelState, ModelStatus
from patience_app.speech.heard import OPEN, Heard
from patience_app.storage.profiles import open_profile, read_profile
from tests.support.speech import wait_for

LISTENING = MicrophoneStatus(MicrophoneState.LISTENING, "Listening.", "Headset", ("Headset", "Webcam"))
OWN = {"yes": "yarp", "no": "narp", "1": "wum", "2": "doo", "3": "fwee", "undo": "oopsie", "wake": "coo"}
COLUMNS = range(1, 8)


def deck_showing(tops):
    """A deck whose seven columns show these cards. The other aces lie face down."""
    shown = [parse_card(name) for name in tops.split()]
    rest = iter(sorted(card for card in FULL_DECK if card not in shown))
    columns = [card for n in COLUMNS for card in (*(next(rest) for _ in range(n - 1)), shown[n - 1])]
    return (*columns, *rest)


def _easy_deck():
    cards = iter(sorted(FULL_DECK))
    columns = [[] for _ in COLUMNS]
    for depth in range(len(COLUMNS)):
        for column in columns[depth:]:
            column.insert(0, next(cards))
    return (*(card for column in columns for card in column), *cards)


# Legal here: AS>F, 5H>3, TS>5, 4S>2 and deal.
DECK = deck_showing("AS 5H 6S TS JD 4S KC")
# The tops are AS 2S 5H 6C 7H 8C KS. The 3S is under the 2S, and the QH is dealt first.
RUN_DECK = parse_deck(
    "AS 3S 2S KC QC 5H JC TC 9C 6C 7C 5C 4C 3C 7H 2C KD QD JD TD 8C 8D 7D 6D 5D 3D 2D KS "
    "QH 4D 9D AD KH JH TH 9H 8H 6H 4H 3H 2H AH QS JS TS 9S 8S 7S 6S 5S 4S AC"
)
# The aces are face up, and every card can go up in its turn, so auto-play wins it.
EASY_DECK = _easy_deck()


class StandInListener:
    def __init__(self, language, device, clock=lambda: 0.0):
        self.clock = clock
        self.language, self.device = language, device
        self.events = [LISTENING, ModelStatus(ModelState.READY, "Ready.", name="stand-in")]
        self.expected = []

    @property
    def time(self):
        return self.clock()

    def poll(self):
        events, self.events = self.events, []
        return events

    def expect(self, phrases, enough=None):
        self.expected, self.enough = list(phrases), enough

    def attend(self, level):
        self.level = level

    def choose_device(self, name):
        self.device = name

    def close(self):
        self.events = []


class Sitting:
    def __init__(self, deck=DECK, name="Player", voice=None, **launch):
        self.now = 0.0
        self.decisions = []
        self.name, self.profile = name, open_profile(name)
        launch = {
            "game": deck and Game.dealt(Klondike(), deck),
            "welcome": False,
            "background": False,
        } | launch
        self.session = Session(
            self.profile,
            Launch(**launch),
            listener=self._listen,
            voice=voice,
            observer=self.decisions.append,
            clock=lambda: self.now,
            rng=Random(1),
        )
        self.session.tick()

    def _listen(self, language, device):
        self.listener = StandInListener(language, device, lambda: self.now)
        return self.listener

    def close(self):
        if self.session:
            self.session.__exit__()
            self.session = None

    @property
    def view(self):
        return self.session.view

    @property
    def moves(self):
        return [str(move) for move in self.view.game.moves]

    @property
    def screen(self):
        return self.view.screen and self.view.screen.name

    @property
    def actions(self):
        return [decision.action.value for decision in self.decisions]

    @property
    def lessons(self):
        """What is stored once the last move has stood."""
        self.session.app.player.tutor.lessons.let_stand()
        return self.stored()

    def stored(self):
        with read_profile(self.name) as profile:
            return [" ".join(lesson.utterance.words) for lesson in profile.lessons().values()]

    def report(self, *events):
        self.listener.events += events
        self.session.tick()

    def wait(self, seconds, step=0.25):
        end = self.now + seconds
        while self.now < end:
            self.now = min(end, self.now + step)
            self.report(Level(self.now, 0.0, False))

    def spoken(self, text):
        """As the two recognisers give clear speech: the restricted one has only the words that it expects."""
        words, expected = split_words(text), {word for phrase in self.listener.expected for word in phrase}
        restricted = tuple(word if word in expected else UNKNOWN for word in words)
        return Utterance((Hypothesis(words, OPEN), Hypothesis(restricted, RESTRICTED)))

    def heard(self, words):
        began, self.now = self.now, self.now + 0.3 * len(words.split())
        return Heard(self.spoken(words), bytes(3200), began, self.now)

    def hear(self, utterance, audio):
        """Real speech, which the recognisers have already had."""
        began, self.now = self.now, self.now + len(audio) / BYTES_PER_SECOND
        self.report(Heard(utterance, audio, began, self.now))

    def speak(self, *parts):
        """Pieces of speech, and the pauses in seconds between them. It does not wait after the last."""
        for part in parts:
            if isinstance(part, str):
                self.report(self.heard(part))
            else:
                self.wait(part)

    def lull_after(self, words):
        """Speak up to a lull. The utterance stays open, and what was heard is returned."""
        heard = self.heard(words)
        self.report(Lull(heard))
        return heard

    def go_on(self, heard, words):
        """Say more after a lull, and close the utterance."""
        self.now += 0.3 * len(words.split())
        whole = self.spoken(" ".join([*heard.utterance.words, words]))
        self.report(Heard(whole, bytes(6400), heard.began, self.now))

    def speak_on(self, first, gap, rest):
        """More words after a lull: in a new piece `gap` seconds later or, with no gap, in the same one."""
        heard = self.lull_after(first)
        if gap:
            self.report(heard)
            self.speak(gap, rest)
        else:
            self.go_on(heard, rest)
        self.wait(4)

    def say(self, *utterances):
        """Each is followed by more than the longest pause."""
        for utterance in utterances:
            self.speak(utterance, 4.0)

    def move(self, *moves):
        for move in moves:
            self.session.move(parse_move(move))

    def press(self, *keys):
        for key in keys:
            self.session.press(key)

    def number_of(self, move):
        return next(choice.number for choice in self.view.choices if str(choice.move) == move)

    def teach_deal(self, phrase):
        """Show it once, and then answer the question."""
        self.say(phrase)
        self.move("deal")
        self.say(phrase)
        self.session.pick(self.number_of("deal"))

    def teach_first_controls(self):
        self.press("guide", "begin")
        self.say(*(word for word in OWN.values() for _ in range(2)))
        self.press("stop_teaching")

    def scan_to(self, *targets):
        """Press the switch as each of these moves or buttons lights up."""
        for target in targets:
            if (
                not self.screen
                and target in (b.key for b in self.view.toolbar)
                and self._is_behind_a_stop(target)
            ):
                self.scan_to("toolbar")
            self.wait(0.25)  # So that the press is no bounce.
            for _ in range(400):
                self.wait(0.25)
                if str(self.view.focus) == target:
                    break
            assert str(self.view.focus) == target
            self.session.keys.switch()

    def _is_behind_a_stop(self, key):
        stops = self.session._focus._targets
        return "toolbar" in stops and key not in stops

    def until(self, condition):
        return wait_for(lambda: self.session.tick() or condition())
