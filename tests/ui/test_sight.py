from dataclasses import replace
from gettext import NullTranslations
from itertools import combinations

import pygame
import pytest
from hypothesis import given, settings

from patience_app import messages
from patience_app.game.cards import FULL_DECK, Card, format_deck
from patience_app.game.deals import numbered_game
from patience_app.game.games.klondike import Klondike
from patience_app.game.games.klondike.solver import solve
from patience_app.game.moves import DEAL
from patience_app.session.settings import Settings
from patience_app.session.view import TOOLBAR, Button, Choice, View
from patience_app.ui.scene import Scene
from patience_app.ui.table.badges import badge_rects, disc_rect, tag_rect
from patience_app.ui.table.card_art import INDEX_BAND, LARGE_BAND, card_image
from patience_app.ui.widgets.look import Look
from patience_app.ui.widgets.palette import ORDINARY
from tests.support.tables import at, games, table_of
from tests.support.window import drawn

GAME = numbered_game(Klondike(), 31)
STILL = Settings(reduced_motion=True)


def layout(game, size=(800, 600), **changes):
    return Scene(View(game, Settings(**changes)), size).table.layout


def numbered(moves):
    return tuple(Choice(n, move, "") for n, move in enumerate(moves, 1))


def with_a_column_of(cards):
    run = tuple(Card(rank, "SH"[rank % 2]) for rank in range(13, 13 - cards, -1))
    other = Card(13 - cards, "CD"[(13 - cards) % 2]) if cards < 13 else Card(13, "C")
    rest = tuple(card for card in FULL_DECK if card not in (*run, other))
    column = f"{format_deck(rest[:6])} | {format_deck(run)}"
    return at(table_of(*[""] * 6, column, stock=format_deck(rest[6:]), waste=str(other)))


@pytest.mark.parametrize("size", [(800, 600), (1280, 800), (1920, 1080), (3840, 2160), (1080, 1920)])
def test_large_text_does_not_shrink_the_cards_and_they_fill_the_table(size):
    usual, large = (layout(GAME, size, text_size=text_size) for text_size in (100, 200))
    assert large.width >= 0.93 * usual.width  # Only the toolbar takes any of their room.
    assert 7 * large.width > 0.9 * large.area.width
    assert large.area.width >= 0.7 * size[0] and usual.area.width >= 0.76 * size[0]


def test_cards_give_way_to_a_long_column_but_no_column_moves():
    short, long = (layout(with_a_column_of(cards), (1920, 1080)) for cards in (3, 12))
    assert long.width < short.width
    assert all(abs(long.columns[n].centerx - short.columns[n].centerx) <= 1 for n in short.columns)


@pytest.mark.parametrize("large_print", [False, True])
@pytest.mark.parametrize("size", [(800, 600), (1366, 768), (2560, 700), (3840, 2160)])
def test_a_column_of_any_length_shows_every_index_and_has_room_for_a_badge(size, large_print):
    for cards in range(1, 14):
        laid = layout(with_a_column_of(cards), size, text_size=200, large_print=large_print)
        indices = [laid.index(card) for card in laid.table.column(7).shown]
        badges = list(badge_rects(laid, numbered(laid.table.legal_moves()[:9])).values())
        assert all(laid.area.contains(rect) for rect in (*indices, *badges))
        assert all(badge.collidelist(indices) < 0 for badge in badges)
        tops = [laid.rect(card).top for card in laid.table.column(7).shown[1:]]
        assert all(index.bottom <= top + 1 for index, top in zip(indices, tops, strict=False))


@settings(max_examples=25, deadline=None)
@given(games())
def test_a_badge_has_its_number_above_its_card_and_covers_no_index(game):
    laid = layout(game, large_print=True)
    for badge in badge_rects(laid, numbered(game.table.legal_moves()[:9])).values():
        assert disc_rect(laid, badge).bottom <= tag_rect(laid, badge).top + laid.px(0.04)
        assert badge.collidelist(laid.indices()) < 0


@pytest.mark.parametrize("changes", [{}, {"large_print": True, "left_handed": True}])
def test_no_mark_changes_the_ink_of_any_index(changes):
    solution = solve(GAME.table, 20_000)
    for played in [n for n, move in enumerate(solution) if move.to][2::5]:
        game = GAME.play_all(solution[:played])
        bare = View(game, replace(STILL, **changes))
        moves = [move for move in game.table.legal_moves() if move != DEAL][:3]
        scene, plain = drawn(bare)
        marked = drawn(replace(bare, choices=numbered(moves), focus=moves[0], hint=moves[-1]))[1]
        changed = (pygame.surfarray.array3d(plain) != pygame.surfarray.array3d(marked)).any(axis=2)
        ink, laid = pygame.surfarray.array_green(plain) < 60, scene.table.layout
        assert changed[laid.area.left : laid.area.right].sum() > 1000
        for card in game.table.within_reach():
            x, y = laid.rect(card).topleft
            strip = slice(x + 4, x + laid.width - 4), slice(y + 3, y + laid.px(laid.band(card)))
            assert ink[strip].any()
            assert not (changed & ink)[strip].any(), card


def ink_of(card, pack, width=73):
    return pygame.surfarray.array_green(card_image(card, width, pack))[3:-3, 2:] < 140


@pytest.mark.parametrize("band", [INDEX_BAND, LARGE_BAND])
def test_a_large_index_fills_its_band_and_tells_every_card_apart(band):
    pack = replace(Look.of(Settings(large_print=True), (800, 600)).pack, band=band)
    height = round(73 * band)
    strips = {card: ink_of(card, pack)[:, : height - 2] for card in FULL_DECK}
    assert min(strip[:30].any(axis=0).sum() for strip in strips.values()) >= 0.75 * height
    assert not any(ink_of(card, pack)[:, height].any() for card in FULL_DECK)
    assert min((strips[a] != strips[b]).sum() for a, b in combinations(FULL_DECK, 2)) >= 10


@pytest.mark.parametrize("letters", ["A B V H", "1 V D R", "E Kn D K"])
def test_the_catalogue_gives_the_letters_on_the_cards(monkeypatch, letters):
    class Catalogue(NullTranslations):
        def gettext(self, text):
            return letters if text == "A J Q K" else text

    english = Look.of(Settings(), (800, 600)).pack
    monkeypatch.setattr(messages, "_catalogue", Catalogue())
    pack = Look.of(Settings(), (800, 600)).pack
    for rank, letter, before in zip((1, 11, 12, 13), letters.split(), "AJQK", strict=True):
        corner, was = (ink_of(Card(rank, "S"), one)[:18, :20] for one in (pack, english))
        assert corner.sum() > 20
        assert (corner == was).all() == (letter == before)


def test_the_left_handed_table_is_mirrored_but_its_columns_count_from_the_left():
    laid = layout(numbered_game(Klondike(3), 31).play(DEAL), left_handed=True, large_print=True)
    fan = [laid.rect(card) for card in laid.table.waste]
    assert laid.home("S").right <= fan[0].left < fan[1].left
    assert fan[-1] == laid.waste and laid.waste.right < laid.stock.left
    assert laid.area.right == 800
    assert sorted(laid.columns, key=lambda number: laid.columns[number].x) == [1, 2, 3, 4, 5, 6, 7]


def test_the_toolbar_lights_up_as_a_whole():
    view = View(GAME, STILL, toolbar=(Button("undo", "Undo"),))
    lit = [drawn(replace(view, focus=focus))[1].get_at((400, 18)) for focus in (TOOLBAR, "undo")]
    assert lit == [pygame.Color(ORDINARY.focus), pygame.Color(ORDINARY.panel)]
