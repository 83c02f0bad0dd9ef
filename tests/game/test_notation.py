from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patience_app.errors import PatienceError
from patience_app.game.cards import FULL_DECK, Card, format_deck, parse_card, parse_deck
from patience_app.game.moves import DEAL, Move, parse_move

seeded = settings(derandomize=True, deadline=None)
junk = st.text() | st.text("A23456789TJQK10CDHSF>deal, \t\r\n", max_size=8)


def test_every_card_and_move_reads_back_in_any_case_and_spacing():
    for card in FULL_DECK:
        assert parse_card(f" {str(card).lower()}\r\n") == card
    for move in [DEAL, *(Move(card, to) for card in FULL_DECK for to in range(8))]:
        assert parse_move(str(move)) == parse_move(f" {str(move).swapcase().replace('>', ' > ')}\n") == move


def test_ten_may_be_written_in_digits():
    assert parse_move("10h>f") == Move(Card(10, "H"))


@seeded
@given(st.permutations(FULL_DECK), st.sampled_from([" ", ",", ", ", "\r\n", "\t"]))
def test_a_deck_reads_back_however_it_is_separated(cards, separator):
    assert parse_deck(format_deck(tuple(cards)).replace(" ", separator)) == tuple(cards)


@seeded
@given(st.permutations(FULL_DECK))
def test_a_wrong_deck_names_the_card_at_fault(cards):
    with pytest.raises(PatienceError, match=f"lacks {cards[0]}"):
        parse_deck(format_deck(tuple(cards[1:])))
    with pytest.raises(PatienceError, match=f"repeats {cards[1]}"):
        parse_deck(format_deck((cards[1], *cards[1:])))


@pytest.mark.parametrize(
    "text", ["", "5H", "5H>", ">3", "5H>0", "5H>11", "5H>3>4", "1H>3", "deal>3", "deal>"]
)
def test_a_malformed_move_is_refused(text):
    with pytest.raises(PatienceError):
        parse_move(text)


@settings(seeded, max_examples=300)
@given(junk)
def test_any_text_is_read_or_refused_and_never_crashes(text):
    for parse, write in ((parse_card, str), (parse_move, str), (parse_deck, format_deck)):
        with suppress(PatienceError):
            value = parse(text)
            assert parse(write(value)) == value
