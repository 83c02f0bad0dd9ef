"""What the settings and the window's size make of the colours, the cards and the text."""

from dataclasses import dataclass, replace
from typing import Self

from patience_app.messages import tr
from patience_app.session.settings import Settings
from patience_app.ui.table.card_art import INDEX_BAND, LARGE_BAND, Pack
from patience_app.ui.widgets.palette import FELTS, HIGH_CONTRAST, Palette

SMALLEST_WINDOW = (800, 600)
USUAL_TEXT = 16  # In the smallest window, at 100%.


@dataclass(frozen=True)
class Look:
    palette: Palette
    pack: Pack
    em: int  # The size of ordinary text in pixels. Everything but the table is measured in it.
    still: bool  # Nothing glides or flies.
    usual_em: int  # What `em` would be with text at 100%.
    left_handed: bool = False

    @classmethod
    def of(cls, settings: Settings, size: tuple[int, int], density: float = 1.0) -> Self:
        """`density` is the number of pixels to a point: 2 on most HiDPI screens."""
        palette = HIGH_CONTRAST if settings.high_contrast else FELTS[settings.felt]
        inks = palette.four_inks if settings.four_colours else palette.inks
        usual = max(USUAL_TEXT * density, min(size[0] / 60, size[1] / 39))
        band = LARGE_BAND if settings.large_print else INDEX_BAND
        pack = Pack(
            palette.paper,
            inks,
            settings.high_contrast,
            _letters(),
            band,
            settings.large_print,
            settings.card_back,
        )
        em = round(usual * settings.text_size / 100)
        return cls(palette, pack, em, settings.reduced_motion, round(usual), settings.left_handed)

    def px(self, ems: float) -> int:
        return max(1, round(ems * self.em))

    def scaled(self, factor: float) -> Self:
        return replace(self, em=self.px(factor))


def _letters() -> tuple[str, ...]:
    # Translators: the letters on the ace, jack, queen and king, with spaces between them.
    letters = tuple(tr("A J Q K").split())
    return letters if len(letters) == len(Pack.letters) else Pack.letters
