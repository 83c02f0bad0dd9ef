"""Opening a profile or a study, with each speaker's learner to propose tags."""

import getpass
import re
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from itertools import count

from grammar_learner.learner import Learner
from patience_app.errors import PatienceError
from patience_app.language.pack import load_language
from patience_app.research.review.annotation import Annotation, annotate
from patience_app.research.review.profile_editor import ProfileEditor
from patience_app.research.review.speakers import Speaker, Spoken
from patience_app.research.review.study_editor import StudyEditor
from patience_app.research.study.enrolment import participants_with, profile_name_of
from patience_app.research.study.participants import Participant, find_participant, participants, withdrawals
from patience_app.research.study.record import Record
from patience_app.research.study.remarks import remark
from patience_app.session.settings import Settings
from patience_app.storage.faults import ProfileInUse
from patience_app.storage.profile import Profile
from patience_app.storage.profiles import open_profile, profile_folder, read_profile, throwaway_profile
from patience_app.teaching.tutor import Tutor

Editor = ProfileEditor | StudyEditor  # Each has its speaker as things stand, and can undo and redo.


@dataclass
class Collection:
    language: str | None  # In place of each speaker's own.
    participants: list[Participant] = field(default_factory=list)  # Those whose data it holds.
    withdrawn: int = 0  # How many have left the study, if it is a whole one.
    _editors: dict[str, Editor] = field(default_factory=dict)
    _learners: dict[str, Learner] = field(default_factory=dict)

    @property
    def speakers(self) -> list[Speaker]:
        return [editor.speaker for editor in self._editors.values()]

    @property
    def settings(self) -> Settings:
        """A player who reviews their own words keeps their look. A study has no one player."""
        [first, *others] = self._editors.values()
        return Settings() if others or self.participants else Settings.from_stored(first.profile.settings())

    @property
    def absences(self) -> list[str]:
        """What the study had, and no export or score has."""
        counts = {
            "Participants who withdrew": self.withdrawn,
            "Utterances excluded in review": sum(len(speaker.excluded) for speaker in self.speakers),
        }
        return [f"{what}: {count}." for what, count in counts.items() if count]

    def add(self, editor: Editor) -> None:
        self._editors[editor.speaker.id] = editor

    def editor_of(self, spoken: str) -> Editor:
        """By an utterance's id. It undoes and redoes the changes to that speaker."""
        return self._editors[spoken.rpartition("-")[0]]

    def find(self, spoken: str) -> Spoken:
        return self.editor_of(spoken).speaker.find(spoken)

    def annotate(self, speaker: Speaker, spoken: Spoken) -> Annotation:
        if speaker.id not in self._learners:
            with closing(self._tutor(speaker)) as tutor:
                tutor.catch_up_to_read()
                self._learners[speaker.id] = tutor.learner
        return annotate(spoken, self._learners[speaker.id])

    def retrain(self) -> list[str]:
        """Train and store the model of each speaker who was corrected or repaired, and give their names."""
        changed = [editor for editor in self._editors.values() if editor.changed]
        for editor in changed:
            with closing(self._tutor(editor.speaker)) as tutor:
                tutor.catch_up()
                self._learners[editor.speaker.id] = tutor.learner
            editor.changed = False
        return [editor.speaker.name for editor in changed]

    def id_for(self, name: str) -> str:
        letters = re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", name).lower()) or "speaker"
        # Windows keeps these for devices, whatever follows the dot.
        letters += "_" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", letters) else ""
        ids = (f"{letters}_{copy}" if copy > 1 else letters for copy in count(1))
        return next(one for one in ids if one not in self._editors)

    def _tutor(self, speaker: Speaker) -> Tutor:
        return Tutor(self._editors[speaker.id].profile, load_language(self.language or speaker.language))


@contextmanager
def open_player(
    name: str, language: str | None = None, writable: bool = False, reviewer: str | None = None
) -> Iterator[Collection]:
    collection, name = Collection(language), profile_folder(name).name
    with open_profile(name) if writable else read_profile(name) as profile:
        collection.add(ProfileEditor(profile, collection.id_for(name), _signature(reviewer)))
        collection.participants += participants_with(profile)
        yield collection


@contextmanager
def open_study(
    study: str | None,
    pseudonym: str | None = None,
    language: str | None = None,
    writable: bool = False,
    reviewer: str | None = None,
) -> Iterator[Collection]:
    """A whole study, or one participant. Changes bear the name of the `reviewer`, by default the login."""
    collection = Collection(language, participants=participants(study))
    if pseudonym is not None:
        chosen = find_participant(pseudonym)
        collection.participants = [one for one in collection.participants if one == chosen]
    if not collection.participants:
        missing = f"study called {study}" if pseudonym is None else f"participant called {pseudonym}"
        raise PatienceError(f"There is no {missing}. `patience study list` shows them.")
    if pseudonym is None:
        collection.withdrawn = withdrawals(study)
    with ExitStack() as opened:
        for participant in collection.participants:
            record, profile = _open(participant, writable, opened)
            speaker = collection.id_for(participant.pseudonym)
            collection.add(StudyEditor(record, profile, speaker, _signature(reviewer)))
        yield collection


def _open(participant: Participant, writable: bool, opened: ExitStack) -> tuple[Record, Profile]:
    try:
        record = opened.enter_context(Record(participant, writable))
        name, opener = profile_name_of(participant), open_profile if writable else read_profile
        return record, opened.enter_context(opener(name) if name else throwaway_profile())
    except PatienceError as error:
        if not any(isinstance(fault, ProfileInUse) for fault in (error, error.__cause__)):
            raise
        raise PatienceError(
            f"{participant.pseudonym} is open in another copy of Patience, so no repair could reach their "
            "profile. End that game, visit or review, or choose someone else with --participant."
        ) from error


def _signature(reviewer: str | None) -> str:
    if reviewer is not None:
        return remark(reviewer, "A reviewer's name")
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # An account with no name.
        return ""
