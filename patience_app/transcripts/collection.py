"""Opening a profile or a study, with each speaker's learner to propose tags."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count

from grammar_learner.learner import Learner
from patience_app.errors import PatienceError
from patience_app.language.pack import load_language
from patience_app.session.settings import Settings
from patience_app.storage.backups import TRACKED_AS
from patience_app.storage.profile import Profile
from patience_app.storage.profiles import open_profile, profile_folder, read_profile, throwaway_profile
from patience_app.study.enrolment import profile_name_of
from patience_app.study.participants import Participant, find_participant, participants
from patience_app.study.record import Record
from patience_app.teaching.tutor import Tutor
from patience_app.transcripts.annotation import Annotation, annotate
from patience_app.transcripts.from_profile import profile_speaker
from patience_app.transcripts.from_study import study_speaker
from patience_app.transcripts.speakers import Speaker, Spoken


@dataclass
class Collection:
    language: str | None  # In place of each speaker's own.
    speakers: list[Speaker] = field(default_factory=list)
    participants: list[Participant] = field(default_factory=list)  # Those whose data it holds.
    withdrawn: int = 0  # How many have left the study, if it is a whole one.
    _profiles: dict[str, Profile] = field(default_factory=dict)
    _learners: dict[str, Learner] = field(default_factory=dict)

    @property
    def settings(self) -> Settings:
        """A player who reviews their own words keeps their look. A study has no one player."""
        [first, *others] = self._profiles.values()
        return Settings() if others or self.participants else Settings.from_stored(first.settings())

    def add(self, speaker: Speaker, profile: Profile) -> None:
        self.speakers.append(speaker)
        self._profiles[speaker.id] = profile

    def annotate(self, speaker: Speaker, spoken: Spoken) -> Annotation:
        if speaker.id not in self._learners:
            # A profile that is only open to read cannot keep a newer model, but it serves all the same.
            with closing(self._tutor(speaker)) as tutor:
                with suppress(PatienceError):
                    tutor.catch_up()
                self._learners[speaker.id] = tutor.learner
        return annotate(spoken, self._learners[speaker.id])

    def retrain(self, speaker: Speaker) -> None:
        """Train on the corrections, and store the model."""
        with closing(self._tutor(speaker)) as tutor:
            tutor.catch_up()
            self._learners[speaker.id] = tutor.learner

    def id_for(self, name: str) -> str:
        letters = re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", name).lower()) or "speaker"
        # Windows keeps these for devices, whatever follows the dot.
        letters += "_" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", letters) else ""
        ids = (f"{letters}_{copy}" if copy > 1 else letters for copy in count(1))
        return next(one for one in ids if one not in self._profiles)

    def _tutor(self, speaker: Speaker) -> Tutor:
        return Tutor(self._profiles[speaker.id], load_language(self.language or speaker.language))


@contextmanager
def open_player(name: str, language: str | None = None, writable: bool = False) -> Iterator[Collection]:
    collection, name = Collection(language), profile_folder(name).name
    with open_profile(name) if writable else read_profile(name) as profile:
        collection.add(profile_speaker(profile, collection.id_for(name)), profile)
        token = profile.settings().get(TRACKED_AS)
        collection.participants += [one for one in participants() if one.token == token]
        yield collection


@contextmanager
def open_study(
    study: str | None, pseudonym: str | None = None, language: str | None = None, writable: bool = False
) -> Iterator[Collection]:
    """A whole study, or one participant."""
    collection = Collection(language, participants=participants(study))
    if pseudonym is not None:
        chosen = find_participant(pseudonym)
        collection.participants = [one for one in collection.participants if one == chosen]
    if not collection.participants:
        missing = f"study called {study}" if pseudonym is None else f"participant called {pseudonym}"
        raise PatienceError(f"There is no {missing}. `patience study list` shows them.")
    with ExitStack() as opened:
        for participant in collection.participants:
            record = opened.enter_context(Record(participant, writable))
            name, opener = profile_name_of(participant), open_profile if writable else read_profile
            profile = opened.enter_context(opener(name) if name else throwaway_profile())
            collection.add(study_speaker(record, profile, collection.id_for(participant.pseudonym)), profile)
        yield collection
