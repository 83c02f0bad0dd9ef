"""A shared game and its console, on the real link over loopback, with speech that needs no microphone."""

import socket
import threading
from contextlib import ExitStack, suppress

import numpy as np
import pygame

from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import parse_move
from patience_app.research.study import enrolment
from patience_app.research.study.carer_session import CarerSession
from patience_app.research.study.console import Console
from patience_app.research.study.link import LOOPBACK, ConsoleEnd, GameEnd
from patience_app.research.study.record import Record
from patience_app.research.study.study_session import StudySession
from patience_app.research.study.visit import Condition, Plan
from patience_app.research.windows.console import ConsoleScene
from patience_app.session.launch import Launch
from patience_app.speech.audio import RATE
from patience_app.speech.events import SpeechBegan
from patience_app.storage.profiles import open_profile
from tests.support.sitting import DECK, Sitting, StandInListener
from tests.support.speech import wait_for

PLAN = Plan(1, Condition.NOT_TOLD, seed=1)


class TappableStandIn(StandInListener):
    def tap(self, receive):
        self.receive = receive


class Linked(Sitting, ExitStack):
    """With a plan it is a study's visit, and with none a carer's game.

    Each sample of the room's sound is the time at which it was made, in hundredths of a second.
    """

    def __init__(self, name="P1", plan=PLAN, deck=DECK, blank=True, debriefing=None, voice=None):
        ExitStack.__init__(self)
        self.now = self._tapped = 10.0
        self.sound, self._console = [], ExitStack()
        self.link = self.enter_context(GameEnd(port=0))
        launch = Launch(blank, game=deck and Game.dealt(Klondike(), deck), welcome=False, background=False)
        parts = {"link": self.link, "listener": self._listen, "clock": lambda: self.now, "voice": voice}
        if plan:
            self.participant = enrolment.admit(name, None)
            record = self.enter_context(Record(self.participant, writable=True))
            self.session = StudySession(record, plan, None, launch, debriefing=debriefing, **parts)
        else:
            self.session = CarerSession(open_profile(name), launch, **parts)
        self.enter_context(self.session)
        self.callback(self._console.close)
        self.profile = self.session.app.player.profile
        self.name = self.profile.name
        self.connect()

    close = ExitStack.close

    def _listen(self, language, device):
        self.listener = TappableStandIn(language, device, lambda: self.now)
        return self.listener

    def report(self, *events):
        while self._tapped < self.now - 0.001:
            block = np.full(RATE // 40, round(self._tapped * 100) % 2**15, "<i2")
            self.listener.receive(self._tapped, block.tobytes())
            self._tapped += 1 / 40
        super().report(*events)

    def unplug_for(self, seconds):
        self.now = self._tapped = self.now + seconds

    def begin_speaking(self):
        self.report(SpeechBegan(self.now))

    def agree(self):
        self.say("start recording", "yes i give my consent")
        return self

    def connect(self):
        self.end = self._console.enter_context(
            ConsoleEnd(LOOPBACK, self.link.port, self.link.code, self.sound.append)
        )
        self.console = Console(self.end)
        wait_for(lambda: self.link.connected)
        return self.seen

    def disconnect(self):
        self._console.close()
        wait_for(lambda: not self.link.connected)
        self.session.tick()

    @property
    def seen(self):
        """What the console shows, once it has caught up."""
        self.session.tick()
        wait_for(lambda: self.end.contact.scene == self.link._scene)
        return self.console.look()

    def wizard(self, *actions):
        """Each is a move, a key of the console or the number of a suggestion."""
        for action in actions:
            assert self.seen.scene
            if isinstance(action, int):
                self.console.pick(action)
            elif len(action) == 1:
                self.console.press(action)
            else:
                self.console.move(parse_move(action))
            self.await_order()

    def await_order(self):
        wait_for(self.link._orders.qsize)
        self.wait(0.05)

    def select(self, words):
        self.console.select(next(line.id for line in self.seen.scene.lines if line.words == words))

    def visit(self):
        with Record(self.participant) as record:
            return record.visits()[-1]

    def pairs(self):
        """Each recorded utterance, with its move, its mark or its button."""
        return [
            (" ".join(s.utterance.words), str(s.moved.move if s.moved else s.mark or s.control or ""))
            for s in self.visit().said
        ]


def console_picture(view, size):
    """A console's scene and its picture, once the cards have come to rest."""
    scene, surface = ConsoleScene(), pygame.Surface(size, depth=32)
    for now in (0.0, 60.0):
        scene.draw(surface, view, "", 0.5, now, 1.0)
    return scene, surface


class Relay(ExitStack):
    """A stretch of network on loopback that can be cut, and that keeps what passed along it."""

    def __init__(self, port, host=LOOPBACK):
        super().__init__()
        self.traffic = bytearray()
        self._target, self._open, self._wires = (host, port), True, []
        self._door = self.enter_context(socket.create_server((LOOPBACK, 0)))
        self.port = self._door.getsockname()[1]
        self.callback(self.cut)
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self._open = False
        for wire in self._wires:
            with suppress(OSError):
                wire.shutdown(socket.SHUT_RDWR)

    def mend(self):
        self._open = True

    def _accept(self):
        while self._door.fileno() >= 0:
            with suppress(OSError):
                near = self.enter_context(self._door.accept()[0])
                if not self._open:
                    near.close()
                    continue
                far = self.enter_context(socket.create_connection(self._target))
                self._wires += [near, far]
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                self.traffic += data
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
