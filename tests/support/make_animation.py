"""Redraws the README's animation: `uv run python -m tests.support.make_animation`.

A synthetic voice plays. It is heard by the real recogniser, and each frame is drawn by the game's own code.
"""

import os
from dataclasses import replace

import pygame
from PIL import Image

from patience_app.game.deals import numbered_game
from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import DEAL
from patience_app.research.replay.recording import RecordingListener, blocks
from patience_app.session.launch import Launch
from patience_app.session.session import Session
from patience_app.speech.hearing import Hearing
from patience_app.storage.profiles import throwaway_profile
from patience_app.ui.scene import Scene
from tests.support.make_screenshots import IMAGES
from tests.support.speech import recording
from tests.support.speech_model import obtain_model
from tests.support.tour import LISTENING

SIZE, FRAME = (900, 600), 0.1
# The player's own phrase for a deal is shown once, then asked about, and then played.
TURNS = (
    *("ace of spades to the foundation", "nine of hearts on ten of clubs"),
    *("spin the wheel", DEAL, "spin the wheel", "yes please", "spin the wheel"),
)


def frames():
    listener, surface = (
        RecordingListener(Hearing(obtain_model(), encoder=None)),
        pygame.Surface(SIZE, depth=32),
    )
    profile = throwaway_profile()
    profile.set_setting("text_size", 125)
    launch = Launch(game=numbered_game(Klondike(), 422), welcome=False, background=False)
    with Session(profile, launch, listener=lambda *_: listener, clock=lambda: listener.time) as session:
        scene = Scene(session.view, SIZE)
        for turn in TURNS:
            if turn == DEAL:
                session.move(DEAL)
            made, reply = len(session.view.game.moves), session.view.reply
            for block in blocks(recording(1.5) if turn == DEAL else recording(0.3, turn, 1.6), FRAME):
                yield _next_frame(session, listener, block, scene, surface)
            while turn != DEAL and session.holding:
                yield _next_frame(session, listener, recording(FRAME), scene, surface)
            for _ in range(12 * (turn != DEAL and made == len(session.view.game.moves))):
                yield _next_frame(session, listener, recording(FRAME), scene, surface)
            assert turn == DEAL or session.view.reply != reply
        assert list(map(str, session.view.game.moves)) == ["AS>F", "9H>2", "deal", "deal", "deal"]


def _next_frame(session, listener, audio, scene, surface):
    listener.feed(audio)
    session.tick()
    view = session.view
    sign = replace(LISTENING, level=view.microphone.level)
    scene.draw(surface, replace(view, microphone=sign, player="Player"), listener.time)
    return Image.frombytes("RGB", SIZE, pygame.image.tobytes(surface, "RGB"))


def main():
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    pictures = list(frames())
    samples = Image.new("RGB", (SIZE[0], SIZE[1] * 6))
    for n in range(6):
        samples.paste(pictures[n * len(pictures) // 6], (0, n * SIZE[1]))
    palette = samples.quantize(255, Image.Quantize.MEDIANCUT, kmeans=1)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    first.save(IMAGES / "playing.gif", save_all=True, append_images=rest, duration=FRAME * 1000, loop=0)


if __name__ == "__main__":
    main()
