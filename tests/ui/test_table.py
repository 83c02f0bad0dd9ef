from itertools import pairwise

import pygame
import pytest
from hypothesis import given

from patience_app.game.cards import FULL_DECK, Card, format_deck, parse_card
from patience_app.game.catalogue import rules_of
from patience_app.game.deals import numbered_game, read_solution, winnable_deals
from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import DEAL, parse_move
from patience_app.session.settings import Settings
from patience_app.session.view import Choice, View
from patience_app.ui.scene import Scene, regions
from patience_app.ui.table.badges import badge_rects
from patience_app.ui.table.card_art import INDEX_BAND
from patience_app.ui.table.mouse import Hand
from patience_app.ui.table.table_layout import TableLayout
from patience_app.ui.widgets.look import Look
from tests.support.tables import games, laid_out, table_of

AREA = pygame.Rect(0, 40, 800, 700)
LAYOUT = TableLayout(AREA, table_of("6S 5H 4C", "6C", "", "AD", "9D", "3S", "7D", stock="QD", waste="KS"))


def on(name, layout=LAYOUT):
    rect = layout.rect(parse_card(name))
    return rect.centerx, rect.top + layout.px(0.1)


def click(hand, point, now=0.0, layout=LAYOUT):
    hand.press(layout, point)
    return hand.release(layout, now)


def drag(hand, start, end, layout=LAYOUT):
    hand.press(layout, start)
    hand.drag(layout, end)
    return hand.release(layout, 0.0)


@given(games())
def test_every_legal_move_can_be_clicked_and_dragged(game):
    layout = TableLayout(AREA, game.table)
    for move in layout.table.legal_moves():
        hand, end = Hand(), layout.target(move).center
        if move == DEAL:
            assert click(hand, end, layout=layout) == DEAL
            continue
        start = on(str(move.card), layout)
        # With one place to go the first click plays it, and a second from habit does nothing.
        assert {click(hand, start, layout=layout), click(hand, end, layout=layout)} == {move, None}
        assert drag(hand, start, (end[0], end[1] - layout.px(0.5)), layout) == move


# The five and the ace each have two places to go, so that one click only chooses them.
TWO_WAYS = TableLayout(AREA, table_of("6S", "6C", "5H", "AD", "9D", "2S", "7D", stock="QD", waste="KS"))


def clicks(hand, *names, now=0.0):
    return [click(hand, on(name, TWO_WAYS), now, TWO_WAYS) for name in names]


def test_a_wrong_target_is_reported_unless_it_could_be_moved_itself():
    hand = Hand()
    assert clicks(hand, "5H", "9D", "5H", "AD") == [None, parse_move("5H>5"), None, None]
    assert hand.chosen == parse_card("AD")


def test_a_double_click_sends_a_card_up_and_a_slow_second_click_puts_it_down():
    hand = Hand()
    assert [clicks(hand, "AD", now=now)[0] for now in (1.0, 1.2, 2.0, 3.0)] == [
        None,
        parse_move("AD>F"),
        None,
        None,
    ]
    assert hand.chosen is None


def test_an_unsteady_click_still_chooses_the_card():
    hand, (x, y) = Hand(), on("5H")
    assert drag(hand, (x, y), (x + 25, y + 9)) is None
    assert hand.chosen == parse_card("5H")


def test_a_card_dropped_between_two_columns_goes_to_the_one_that_takes_it():
    x, y = on("6C")
    assert drag(Hand(), on("5H"), (x + LAYOUT.px(0.7), y)) == parse_move("5H>2")


@pytest.mark.parametrize("size", [(800, 600), (1366, 768), (2560, 700), (800, 1400), (3840, 2160)])
@pytest.mark.parametrize("text_size", [100, 200])
def test_every_index_of_the_longest_column_shows(size, text_size):
    run = tuple(Card(rank, "SH"[rank % 2]) for rank in range(13, 0, -1))
    rest = tuple(card for card in FULL_DECK if card not in run)
    table = table_of(*[""] * 6, f"{format_deck(rest[:6])} | {format_deck(run)}", stock=format_deck(rest[6:]))
    area = regions(Look.of(Settings(text_size=text_size), size), size)[1]
    layout = TableLayout(area, table)
    tops = [layout.rect(card).top for card in run] + [area.bottom]
    assert min(below - above for above, below in pairwise(tops)) >= int(layout.width * INDEX_BAND) >= 18


@given(games())
def test_numbered_moves_never_cover_one_another(game):
    layout = TableLayout(AREA, game.table)
    choices = tuple(Choice(n, move, "") for n, move in enumerate(layout.table.legal_moves()[:9], 1))
    rects = list(badge_rects(layout, choices).values())
    assert all(AREA.contains(rect) and len(rect.collidelistall(rects)) == 1 for rect in rects)


def frames(settings, times):
    """The pictures at these times after a deal from the stock."""
    game, surface = numbered_game(Klondike(), 1), pygame.Surface((800, 600), depth=32)
    scene = Scene(View(game, settings), surface.size)
    scene.draw(surface, View(game, settings), 0.0)
    pictures = []
    for now in times:
        scene.draw(surface, View(game.play(DEAL), settings), now)
        pictures.append(pygame.image.tobytes(surface, "RGB"))
    return pictures


def test_a_card_glides_to_where_reduced_motion_puts_it_at_once():
    gliding = frames(Settings(), (1.0, 1.1, 1.2, 2.0))
    assert len(set(gliding)) == 4
    assert set(frames(Settings(reduced_motion=True), (1.0, 1.1))) == {gliding[-1]}


@pytest.mark.parametrize("name", ["freecell", "spider-2", "pyramid", "tripeaks"])
def test_each_other_games_moves_can_be_dragged(name):
    rules = rules_of(name)
    number, solution = next(iter(winnable_deals(rules).items()))
    table = numbered_game(rules, number).table
    for move in read_solution(table, solution):
        layout, hand = TableLayout(AREA, table), Hand()
        assert all(AREA.contains(layout.rect(card)) for card in layout.spots)
        hand.press(layout, start := layout.index(move.card).center if move.card else layout.stock.center)
        if move.card:
            (x, y), (to_x, to_y) = layout.rect(move.card).topleft, layout.target(move).topleft
            hand.drag(layout, (start[0] + to_x - x, start[1] + to_y - y))
        assert hand.release(layout, 0.0) == move
        table = table.play(move)


def test_a_wrong_target_in_freecell_is_refused_and_not_sent_to_a_cell():
    layout, hand = (
        TableLayout(AREA, laid_out("freecell", column=["AS", *(f"{r}S" for r in "3579JK"), "3C"])),
        Hand(),
    )
    for name in ("AS", "5S"):
        hand.press(layout, layout.index(parse_card(name)).center)
        move = hand.release(layout, 0.0)
    assert move == parse_move("AS>3")


def test_the_longest_spider_column_names_every_card_in_the_smallest_window():
    longest = " ".join(
        rank + "SHDC"[(n + run) % 4] for run in range(6) for n, rank in enumerate("KQJT98765432A")
    )
    table = laid_out("spider-4", column=[f"2S 2H 2C 2D 3S | {longest}"])
    layout = TableLayout(regions(Look.of(Settings(), (800, 600)), (800, 600), 10)[1], table)
    indices = [layout.index(card) for card in table.column(1).shown]
    assert all(layout.area.contains(index) and index.height >= 10 for index in indices)
    assert all(len(index.collidelistall(indices)) == 1 for index in indices)
