"""One made-up match, and a 3-4-3 that is scored from it."""

from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from fpldata.api.managers import EntryGameweek, Pick, Picks, Transfer
from fpldata.demo.settings import RULES
from fpldata.game import Club, Fixture, Gameweek, Player, PlayerMatchStats, Position, Season
from fpldata.managers.points import cover_for, net_transfers, score_picks
from fpldata.snapshot import Snapshot
from fpldata.stats.scoreboard import Scoreboard

NOW = datetime(2026, 9, 1, tzinfo=UTC)
POSITIONS = ["GKP", *["DEF"] * 3, *["MID"] * 4, *["FWD"] * 3, "GKP", "MID", "DEF", "DEF"]
KEEPER, DEFENDER, VICE, MIDFIELDER, CAPTAIN = 1, 2, 5, 6, 9
SUB_KEEPER, SUB_MIDFIELDER, SUB_DEFENDER = 12, 13, 14
ABSENT = {"minutes": 0, "points": 0}


def board_of(rows=None, over=True, later=(), confirmed=False, minutes=90):
    """Everyone scores 2, but for `rows`. Those in `later` are at a club that has yet to play."""
    players = [
        Player(
            id=i,
            code=i,
            name=f"P{i}",
            club_id=3 if i in later else 1,
            position=Position(p),
            price_tenths=50,
        )
        for i, p in enumerate(POSITIONS, 1)
    ]
    usual = {"fixture_id": 1, "home": True, "minutes": minutes, "points": 2}
    season = Season(
        version=1,
        start_year=2026,
        fetched_at=NOW,
        rules=RULES,
        clubs=tuple(Club(id=i, code=i, name=f"C{i}", short_name=f"C{i}") for i in range(1, 5)),
        players=tuple(players),
        gameweeks=(Gameweek(id=1, deadline=NOW),),
        fixtures=(
            Fixture(
                id=1, gameweek=1, home_id=1, away_id=2, started=True, over=over, confirmed=confirmed
            ),
            Fixture(id=2, gameweek=1, home_id=3, away_id=4),
        ),
        matches=tuple(
            PlayerMatchStats(player_id=p.id, **usual | (rows or {}).get(p.id, {}))
            for p in players
            if p.id not in later
        ),
    )
    return Scoreboard(Snapshot(season), 1)


def picks_of(chip=None, hit=0):
    picks = (
        Pick(player_id=i, place=i, is_captain=i == CAPTAIN, is_vice=i == VICE) for i in range(1, 16)
    )
    return Picks(
        picks=tuple(picks), week=EntryGameweek(gameweek=1, bank_tenths=0, hit=hit), chip_name=chip
    )


def test_bonus_that_the_feed_already_holds_is_not_added_again():
    tally = board_of({MIDFIELDER: {"points": 9, "bonus": 2, "bps": 40}}).tally(MIDFIELDER)

    assert (tally.points, tally.provisional_bonus) == (9, 2)


def test_bonus_that_the_feed_lacks_is_added_from_bps_with_ties():
    board = board_of({1: {"bps": 40}, 2: {"bps": 40}, 3: {"bps": 30}, 4: {"bps": 29}})

    assert [board.tally(id_).points for id_ in (1, 2, 3, 4)] == [5, 5, 3, 2]


def test_nobody_has_bonus_in_the_first_minutes_when_all_are_tied():
    board = board_of({id_: {"bps": 3} for id_ in range(1, 16)}, over=False, minutes=4)

    assert board.tally(CAPTAIN).bonus == 0


def test_confirmed_bonus_is_not_called_provisional():
    tally = board_of({1: {"points": 9, "bonus": 3}}, confirmed=True).tally(1)

    assert (tally.bonus, tally.provisional_bonus) == (3, 0)


def test_a_third_defender_is_replaced_by_a_defender_and_not_by_those_ahead_of_him():
    sheet = score_picks(board_of({DEFENDER: ABSENT, SUB_DEFENDER: {"points": 7}}), picks_of())

    assert sheet.fielded.substitutes == {DEFENDER: SUB_DEFENDER}
    assert sheet.points == 10 * 2 + 2 + 7


def test_nobody_comes_on_until_the_starters_match_is_over_but_his_cover_is_known():
    board = board_of({DEFENDER: ABSENT}, over=False)
    sheet = score_picks(board, picks_of())

    assert sheet.fielded.substitutes == {}
    assert cover_for(board, sheet, DEFENDER) == SUB_DEFENDER
    assert cover_for(board, sheet, MIDFIELDER) == SUB_MIDFIELDER
    assert cover_for(board, sheet, KEEPER) == SUB_KEEPER


def test_whoever_has_gone_off_or_been_sent_off_is_no_longer_left_to_score():
    rows = {
        1: {"starts": 1, "minutes": 60},
        2: {"red_cards": 1},
        3: {"starts": 1, "minutes": 74},
        4: {"minutes": 10},
    }

    sheet = score_picks(board_of(rows, over=False, minutes=75), picks_of())

    assert sheet.left_ids == list(range(3, 12))
    assert sheet.fielded.substitutes == {}


def test_a_substitute_who_has_yet_to_play_keeps_his_turn():
    sheet = score_picks(board_of({MIDFIELDER: ABSENT}, later=[SUB_MIDFIELDER]), picks_of())

    assert sheet.fielded.substitutes == {MIDFIELDER: SUB_MIDFIELDER}
    assert sheet.left_ids == [SUB_MIDFIELDER]


def test_a_pick_that_is_no_footballer_is_never_substituted():
    picks = picks_of()
    picks = replace(picks, picks=(replace(picks.picks[0], player_id=999), *picks.picks[1:]))

    assert score_picks(board_of(), picks).fielded.substitutes == {}


@pytest.mark.parametrize(
    ("chip", "captain", "points"),
    [
        (None, {"points": 10}, 20 + 20),
        ("3xc", {"points": 10}, 20 + 30),
        ("bboost", {"points": 10}, 28 + 20),
        (None, {"minutes": 1, "points": 1}, 20 + 2),
        (None, ABSENT, 22 + 2),
        ("3xc", ABSENT, 22 + 4),
        ("bboost", ABSENT, 28 + 2),
    ],
)
def test_the_armband_and_chips_count_and_only_no_minutes_pass_it_on(chip, captain, points):
    sheet = score_picks(board_of({CAPTAIN: captain}), picks_of(chip, hit=4))

    assert (sheet.points, sheet.net_points) == (points, points - 4)


def test_a_player_who_goes_and_comes_back_is_no_transfer():
    moves = [(5, 1, 2), (5, 2, 1), (5, 3, 4), (5, 4, 6), (4, 7, 8)]
    transfers = [
        Transfer(gameweek=week, sold_id=sold, bought_id=bought, sold_tenths=0, bought_tenths=0)
        for week, sold, bought in moves
    ]

    assert net_transfers(transfers, 5) == ([3], [6])
