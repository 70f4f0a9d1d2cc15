from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fpldata.game import Chip
from fpldata.names import find_player
from fpldata.parsing.chips import take_chips
from fpldata.parsing.cursor import Cursor, ParseError
from fpldata.parsing.dates import parse_moment
from fpldata.parsing.gameweeks import take_span
from fpldata.parsing.money import take_bank, take_bounds
from fpldata.parsing.numbers import NUMBER_WORDS, parse_number
from fpldata.parsing.transfers import take_moves
from tests.plugins.recordings import recorded

seeded = settings(derandomize=True, deadline=None, database=None)
cases = st.sampled_from([str, str.upper, str.title, lambda text: text.replace(" ", " \u00a0")])
NEGATIONS = ["not", "don't", "dont", "do not", "never", "without", "I don’t want to", "avoid"]


def read_whole(reader, text, *arguments):
    cursor = Cursor(text)
    value = reader(cursor, *arguments)
    cursor.finish()
    return value


def test_numbers_in_words_run_from_zero_to_ninety_nine():
    words = {number: word for word, number in NUMBER_WORDS.items()}
    spelt = [words.get(n) or f"{words[n - n % 10]}-{words[n % 10]}" for n in range(100)]
    assert list(map(parse_number, spelt)) == list(range(100))


@seeded
@given(
    st.integers(0, 99),
    st.sampled_from(["{0}.{1}", "£{0},{1}m", "{0}.{1}0 million", "{0}{1}00k", "£ {0}.{1} mil"]),
    st.sampled_from(["{} itb", "bank: {}", "{} in the bank", "my bank is {}", "{} left"]),
    cases,
)
def test_a_sum_is_the_same_however_it_is_typed(tenths, amount, phrase, case):
    text = case(phrase.format(amount.format(*divmod(tenths, 10))))
    assert read_whole(take_bank, text) == tenths


@seeded
@given(
    st.lists(st.integers(1, 38), min_size=2, max_size=2).map(sorted),
    st.sampled_from(["gw{}-{}", "from week {} to {}", "GW {} – GW {}", "between gw{} and gw{}"]),
    cases,
)
def test_a_range_is_the_same_however_it_is_typed(ends, phrase, case):
    assert read_whole(take_span, case(phrase.format(*ends)), 38) == (*ends, None)


@pytest.mark.parametrize(
    ("text", "bounds"),
    [
        ("no more than 6m", (None, 60)),
        ("no less than 6m", (60, None)),
        ("over five under 7,5", (50, 75)),
        ("5.5-4.5m", (45, 55)),
        ("10+", (100, None)),
    ],
)
def test_bounds_are_read_with_their_negations(text, bounds):
    assert read_whole(take_bounds, text) == bounds


@seeded
@given(st.sampled_from(NEGATIONS), st.sampled_from(["", "use my", "playing the"]), cases)
def test_a_negated_chip_is_never_played(negation, verb, case):
    text = case(f"{negation} {verb} free hit")
    assert read_whole(take_chips, text, 33) == [(Chip.FREE_HIT, False, None)]


@seeded
@given(st.sampled_from(NEGATIONS), st.sampled_from(["sell", "selling", "get rid of"]), cases)
def test_a_negated_sale_is_a_player_kept(negation, verb, case):
    moves = read_whole(take_moves, case(f"{negation} {verb} Saka"), recorded()[0], ())
    assert (len(moves.kept), moves.sold, moves.bought, moves.avoided) == (1, [], [], [])


@settings(seeded, max_examples=200)
@given(
    st.lists(st.integers(0, 249), min_size=2, max_size=2, unique=True),
    st.sampled_from(
        ["{0} to {1}", "{1} in for {0}", "{1} for {0}", "{0} for {1}", "in: {1} out: {0}"]
    ),
)
def test_any_two_well_known_players_are_read_in_the_direction_meant(places, phrase):
    snapshot, _ = recorded()
    known = sorted(snapshot.players.values(), key=lambda player: -player.ownership_percent)
    out, new = (known[place] for place in places)
    names = [f"{p.name} ({snapshot.club_of(p).short_name})" for p in (out, new)]
    moves = read_whole(take_moves, phrase.format(*names), snapshot, {out.id})
    assert [find_player(snapshot, name).match for name in moves.sold] == [out]
    assert [find_player(snapshot, name).match for name in moves.bought] == [new]


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("fri 21 aug", (2025, 8, 21)),
        ("21/8", (2025, 8, 21)),
        ("3/4", (2026, 4, 3)),
        ("two days ago", (2026, 4, 13)),
        ("the 20th", (2026, 3, 20)),
        ("last weekend", (2026, 4, 11)),
    ],
)
def test_a_date_is_the_latest_that_fits_with_the_day_first(text, day):
    moment = parse_moment(text, recorded()[0], datetime(2026, 4, 15, 12, tzinfo=UTC))
    assert (moment.year, moment.month, moment.day) == day


def test_what_is_unread_is_quoted_as_it_was_typed():
    with pytest.raises(ParseError, match="“Très Vite” was not understood"):
        read_whole(take_bank, "I have 0.5 itb, and Très Vite")
