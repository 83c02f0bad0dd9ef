"""The checks for a player in the middle of a game: in a process of their own, and in plain words."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from patience_app.errors import PatienceError
from patience_app.language.pack import load_language
from patience_app.messages import tr, tr_later
from patience_app.speech.events import MicrophoneState
from patience_app.speech.models import chosen_folder
from patience_app.speech.shared_encoder import find_encoder
from patience_app.storage.faults import DiskFull, ProfileDamaged
from patience_app.storage.roster import profile_names
from patience_app.system import checks
from patience_app.teaching.worker import Worker

_MICROPHONE = {
    MicrophoneState.STARTING: tr_later("It is still being opened."),
    MicrophoneState.LISTENING: tr_later("It is working."),
    MicrophoneState.NO_SIGNAL: tr_later("No sound is coming from it. Unmute it, or choose another."),
    MicrophoneState.LOST: tr_later("It has stopped. Check its plug."),
    MicrophoneState.MISSING: tr_later("None was found. Plug one in."),
    MicrophoneState.REFUSED: tr_later(
        "It will not open. Close other programs that use it, and allow it in the privacy settings."
    ),
    MicrophoneState.NO_PORTAUDIO: tr_later("Ask someone to install PortAudio on this computer."),
}

_log = logging.getLogger(__name__)


class Finding(NamedTuple):
    """Its words are translated when they are shown, since the other process has no catalogue."""

    subject: str
    ok: bool
    text: str
    name: str = ""  # A player's, for `{name}` in the subject.

    def worded(self) -> tuple[str, str]:
        return tr(self.subject, name=self.name), tr(self.text)


def microphone_finding(state: MicrophoneState) -> Finding:
    """The game's own microphone is asked how it is. Opening it again could take it from the game."""
    return Finding(tr_later("Microphone"), state is MicrophoneState.LISTENING, _MICROPHONE[state])


class Checkup:
    """It starts at once, and its process ends with its work."""

    def __init__(self, language: str, model: Path | None) -> None:
        try:
            worker = Worker(_examine, _nothing)
        except OSError as error:
            raise PatienceError(tr("The checks could not start. Close other programs.")) from error
        self._outcome = worker.submit((language, model))
        self._outcome.add_done_callback(lambda outcome: self._end(worker.close, outcome.exception()))

    @property
    def findings(self) -> list[Finding] | None:
        """None until they are all in."""
        if not self._outcome.done():
            return None
        if self._outcome.exception():
            return [Finding(tr_later("The other checks"), False, tr_later("They did not finish. Try again."))]
        return self._outcome.result()

    @staticmethod
    def _end(close: Callable[[], None], failure: BaseException | None) -> None:
        close()
        if failure:
            _log.warning("The checks did not finish: %s", failure)


def _nothing() -> None:
    pass


def _examine(task: tuple[str, Path | None]) -> list[Finding]:
    language, model = task
    room = _room()
    try:
        names = profile_names()
    except PatienceError:
        names = []  # The finding about room says why.
    return [_recognition(language, model), _learning(), room, *map(_profile, names)]


def _fault(look: Callable[[], object]) -> PatienceError | None:
    try:
        look()
    except PatienceError as error:
        return error
    return None


def _recognition(language: str, model: Path | None) -> Finding:
    subject = tr_later("Hearing words")
    if _fault(lambda: load_language(language)):
        return Finding(
            subject, False, tr_later("The files for your language are damaged. Install Patience again.")
        )
    if not _fault(lambda: checks.look_at_model(language, model)):
        return Finding(subject, True, tr_later("The speech model is ready."))
    if chosen_folder(model):
        text = tr_later("The chosen speech model is missing or damaged. Ask whoever set up Patience.")
    else:
        text = tr_later("The speech model is missing or damaged. Connect to the internet, and start again.")
    return Finding(subject, False, text)


def _learning() -> Finding:
    subject = tr_later("Learning your voice")
    try:
        found = find_encoder()
    except PatienceError:
        text = tr_later("The chosen speech encoder is missing or damaged. Ask whoever set up Patience.")
        return Finding(subject, False, text)
    slower = tr_later("It works, but more slowly, as an extra download is missing.")
    return Finding(subject, True, tr_later("It is ready.") if found else slower)


def _room() -> Finding:
    subject, fault = tr_later("Saving"), _fault(checks.look_at_data_folder)
    if isinstance(fault, DiskFull):
        return Finding(
            subject, False, tr_later("The disk is nearly full. Delete files that you do not need.")
        )
    if fault:
        return Finding(
            subject, False, tr_later("Patience cannot write to its folder. Ask whoever set it up.")
        )
    return Finding(subject, True, tr_later("There is room for your games and words."))


def _profile(name: str) -> Finding:
    fault = _fault(lambda: checks.look_at_profile(name))
    if not fault:
        text = tr_later("Nothing is damaged.")
    elif isinstance(fault.__cause__, ProfileDamaged):
        text = tr_later("It is damaged. When it is next opened, Patience will offer to mend it.")
    else:
        text = tr_later("It cannot be opened. Ask whoever set up Patience.")
    return Finding(tr_later("Profile {name}"), not fault, text, name)
