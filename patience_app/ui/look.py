"""What the settings and the window's size make of the colours, the cards and the text."""

from dataclasses import dataclass, replace
from typing import Self

from patience_app.session.settings import Settings
from patience_app.ui.card_art import Pack
from patience_app.ui.palette import HIGH_CONTRAST, ORDINARY, Palette

SMALLEST_WINDOW = (800, 600)
USUAL_TEXT = 16  # In the smallest window, at 100%.


@dataclass(frozen=True)
class Look:
    palette: Palette
    pack: Pack
    em: int  # The size of ordinary text in pixels. Everything but the table is measured in it.
    still: bool  # Nothing glides or flies.

    @classmethod
    def of(cls, settings: Settings, size: tuple[int, int], density: float = 1.0) -> Self:
        """`density` is the number of pixels to a point: 2 on most HiDPI screens."""
        palette = HIGH_CONTRAST if settings.high_contrast else ORDINARY
        inks = palette.four_inks if settings.four_colours else palette.inks
        usual = max(USUAL_TEXT * density, min(size[0] / 60, size[1] / 39))
        pack = Pack(palette.paper, inks, bold=settings.high_contrast)
        return cls(palette, pack, round(usual * settings.text_size / 100), settings.reduced_motion)

    def px(self, ems: float) -> int:
        return max(1, round(ems * self.em))

    def scaled(self, factor: float) -> Self:
        return replace(self, em=self.px(factor))
