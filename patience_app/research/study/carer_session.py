"""An ordinary profile's game, followed by a carer once the player has agreed."""

import time
from collections.abc import Callable

from patience_app.messages import tr
from patience_app.research.study.consent import carer_page
from patience_app.research.study.link import GameEnd
from patience_app.research.study.messages import Charge
from patience_app.research.study.shared_listening import Tappable
from patience_app.research.study.shared_session import SharedSession
from patience_app.session.launch import Launch
from patience_app.session.narration.narrator import Speaks
from patience_app.session.view import Notice, Sharing
from patience_app.storage.profile import Profile


class CarerSession(SharedSession):
    """It stores nothing but lessons, and sends no sound while the game is asleep."""

    def __init__(
        self,
        profile: Profile,
        launch: Launch,
        link: GameEnd,
        listener: Callable[[str, str | None], Tappable],
        clock: Callable[[], float] = time.monotonic,
        voice: Speaks | None = None,
    ) -> None:
        self._agreed: bool | None = None  # None until the player has answered.
        super().__init__(profile, launch, link, listener, Charge.LEARNER, clock, voice=voice)
        self.app.withheld = frozenset({"profiles"})
        self._by_hand(self._bar_the_table)

    def _answer(self, agreed: bool) -> None:
        """After a no, the game goes on as any other."""
        self._agreed = agreed
        self.app.pages.close()
        if not agreed:
            self._link.close()

    def _bar_the_table(self) -> None:
        if self._agreed is None and not self.app.pages:
            self.app.pages.open(lambda: carer_page(self.app, self._answer))

    def _may_be_live(self) -> bool:
        return bool(self._agreed) and not self.app.asleep

    def _may_teach(self) -> bool:
        return self._agreed is not None

    def _sharing(self) -> Sharing | None:
        if not self._connected:
            return None
        return Sharing(tr("Your carer can hear you") if self._live else tr("Carer cannot hear"), self._live)

    def _standing_notice(self) -> Notice | None:
        if self._connected or self._agreed is False:
            return None
        return Notice(tr("Your carer's pairing code is {code}.", code=self._link.code))

    def _title(self) -> str:
        return self._settled.player

    def _farewell(self) -> str:
        return "The player has closed the game."

    def _status(self) -> str:
        if self._live:
            return "Live, not recording"
        return "No sound: asleep" if self._agreed else "No sound: no consent"
