"""Doubles, blanks, flags, bans and players with no record, on real seasons."""

from datetime import UTC, datetime, timedelta
from statistics import correlation

import pytest
from msgspec.structs import replace

from fpldata.forecast.assumptions import AssumedMinutes, Assumptions
from fpldata.forecast.expected import Forecast
from fpldata.forecast.loans import describe_loan_bars
from fpldata.forecast.news import return_date
from fpldata.game import Position, Status
from fpldata.history import normalize_season
from fpldata.names import find_player
from fpldata.snapshot import Snapshot, grouped
from tests.plugins.forecast import changed, projected, with_forecast
from tests.plugins.recordings import RECORDINGS

pytestmark = pytest.mark.slow

DOUBLE, BLANK = 33, 34


def named(name, recording=None):
    snapshot, _ = projected(recording) if recording else projected()
    return find_player(snapshot, name).match


def forecast_if(player=None, **fields):
    snapshot, now = projected()
    return Forecast(
        with_forecast(changed(snapshot, player, **fields), now) if player else snapshot, now
    )


def flagged(player, status, chance, news):
    posted = projected()[1] - timedelta(hours=5)
    return forecast_if(player, status=status, chance_of_playing=chance, news=news, news_at=posted)


def test_a_double_is_the_sum_of_its_matches_and_a_blank_is_zero():
    forecast, haaland = forecast_if(), named("Haaland").id
    first, second = forecast.projections(haaland, DOUBLE)
    assert forecast.points(haaland, DOUBLE) == first.points + second.points > 9
    assert forecast.week(haaland, DOUBLE).haul_chance > max(first.haul_chance, second.haul_chance)
    assert (forecast.week(haaland, BLANK).matches, forecast.points(haaland, BLANK)) == (0, 0)


def test_a_return_between_the_halves_of_a_double_counts_one_match():
    haaland, snapshot = named("Haaland"), projected()[0]
    back = snapshot.club_fixtures_in(haaland.club_id, DOUBLE)[1].kickoff - timedelta(days=1)
    forecast = flagged(haaland, Status.INJURED, 0, f"Knock - Expected back {back:%d %b}")
    first, second = forecast.projections(haaland.id, DOUBLE)
    assert first.points == first.minutes == 0
    assert second.minutes > 20


def test_an_undated_knock_discounts_the_next_match_and_then_heals():
    bruno = named("B.Fernandes")
    fit, hurt = forecast_if(), flagged(bruno, Status.DOUBTFUL, 50, "Knock - 50% chance of playing")
    share = [hurt.points(bruno.id, week) / fit.points(bruno.id, week) for week in (33, 35, 37)]
    assert 0.15 < share[0] < 0.7
    assert share[0] < share[1]
    assert min(share[1:]) > 0.75


def test_a_regulars_doubt_counts_for_less_five_weeks_on_than_the_network_has_it():
    forecast, doubt = forecast_if(), named("Nico O'Reilly")
    assert doubt.chance_of_playing == 75
    assert forecast.week(doubt.id, 38).play_chance == pytest.approx(0.65, abs=0.02)  # Not 0.60.


def test_a_lower_chance_of_playing_means_fewer_points():
    bruno = named("B.Fernandes")
    doubts = [flagged(bruno, Status.DOUBTFUL, c, f"Knock - {c}% chance") for c in (25, 50, 75)]
    points = [forecast.points(bruno.id, DOUBLE) for forecast in (*doubts, forecast_if())]
    assert points == sorted(set(points))


def test_a_banned_player_misses_exactly_his_ban():
    bruno, snapshot = named("B.Fernandes"), projected()[0]
    [back] = snapshot.club_fixtures_in(bruno.club_id, 35)
    forecast = flagged(bruno, Status.SUSPENDED, 0, f"Suspended until {back.kickoff:%d %b}")
    assert forecast.total(bruno.id, [33, 34]) == 0
    assert forecast.week(bruno.id, 35).minutes > 60


def test_a_ban_that_he_has_served_leaves_a_regular_a_regular():
    def minutes_after_missing_a_match(red_cards):
        snapshot, now = projected()
        *_, before, last = snapshot.matches(virgil.id)
        edits = {
            before: replace(before, red_cards=red_cards),
            last: replace(last, minutes=0, starts=0, points=0, bps=0),
        }
        matches = tuple(edits.get(match, match) for match in snapshot.season.matches)
        edited = with_forecast(Snapshot(replace(snapshot.season, matches=matches)), now)
        return Forecast(edited, now).week(virgil.id, DOUBLE).minutes

    virgil = named("Virgil")
    assert minutes_after_missing_a_match(1) > max(70, minutes_after_missing_a_match(0))


def test_a_player_who_has_left_never_scores_and_his_deputy_plays():
    raya, deputy = named("Raya"), named("Arrizabalaga")
    forecast = flagged(raya, Status.GONE, 0, "Has joined another club on loan")
    assert forecast.total(raya.id, forecast.gameweeks) == 0
    assert (
        forecast.week(deputy.id, DOUBLE).minutes
        > 60
        > 15
        > forecast_if().week(deputy.id, DOUBLE).minutes
    )


@pytest.mark.parametrize(
    ("news", "deadline", "expected"),
    [
        ("Knee injury - Expected back 03 Jan", (2025, 12, 26), (2026, 1, 3)),
        ("Suspended until 28 Dec", (2026, 1, 2), (2025, 12, 28)),
        ("EXPECTED BACK  7 March", (2026, 2, 1), (2026, 3, 7)),
        ("Expected back 31 Feb", (2026, 2, 1), None),
        ("Knee injury - Unknown return date", (2026, 2, 1), None),
    ],
)
def test_a_return_date_gets_the_right_year(news, deadline, expected):
    player = replace(named("Haaland"), news=news, status=Status.INJURED)
    found = return_date(player, datetime(*deadline, tzinfo=UTC))
    assert found == (expected and datetime(*expected, tzinfo=UTC))


@pytest.mark.parametrize("recording", [name for name in RECORDINGS if "2026-27" in name])
def test_a_new_season_starts_from_sensible_priors(recording):
    snapshot, now = projected(recording)
    forecast = Forecast(snapshot, now)
    totals = {p: forecast.total(p.id, forecast.gameweeks) / 8 for p in snapshot.players.values()}
    best = sorted(totals, key=totals.get, reverse=True)[:3]
    assert {named("Haaland", recording), named("B.Fernandes", recording)} <= set(best)
    assert 4.5 < totals[best[0]] < 8


def test_a_new_signing_is_judged_by_his_price_and_his_owners():
    def signed(price_tenths, ownership_percent):
        snapshot, now = projected()
        player = replace(
            named("B.Fernandes"),
            id=9999,
            code=9999,
            price_tenths=price_tenths,
            ownership_percent=ownership_percent,
            transfers_in=int(ownership_percent * 30_000),
            transfers_out=int(ownership_percent * 1000),
            penalty_order=None,
            corner_order=None,
            free_kick_order=None,
            news_at=None,
        )
        season = replace(snapshot.season, players=(*snapshot.season.players, player))
        return Forecast(with_forecast(Snapshot(season), now), now).points(9999, 35)

    assert signed(45, 0) < 0.7 < 1.5 < signed(90, 4) < 5


@pytest.mark.parametrize("recording", [name for name in RECORDINGS if "over" not in name])
def test_every_figure_is_coherent_and_each_side_fields_about_eleven(recording):
    snapshot, now = projected(recording)
    forecast = Forecast(snapshot, now)
    assert len(forecast.gameweeks) == (6 if "gw32" in recording else 8)
    assert forecast.season_gameweeks[-1] == 38
    weeks = [*forecast.gameweeks[:3], 38]
    rows = [
        row for i in snapshot.players for week in weeks for row in forecast.projections(i, week)
    ]
    for row in rows:
        parts = row.appearance_points + row.attack_points + row.clean_sheet_points
        assert abs(parts + row.other_points - row.points) < 1e-3
        assert 0 <= row.sixty_chance <= row.play_chance <= 1
        assert 0 <= row.haul_chance <= row.play_chance
    sides = grouped(rows, lambda row: (row.fixture_id, snapshot.players[row.player_id].club_id))
    for side in sides.values():
        keepers = [row for row in side if snapshot.players[row.player_id].position is Position.GKP]
        assert 900 < sum(row.minutes for row in side) < 1070
        assert 75 < sum(row.minutes for row in keepers) < 100


def test_with_match_history_missing_the_season_totals_stand_in():
    snapshot, now = projected()
    gapped = with_forecast(Snapshot(normalize_season(replace(snapshot.season, matches=()))), now)
    popular = [p.id for p in snapshot.players.values() if p.ownership_percent > 5]
    whole, guessed = ([Forecast(s, now).points(i, 35) for i in popular] for s in (snapshot, gapped))
    assert correlation(whole, guessed) > 0.85
    assert sum(guessed) == pytest.approx(sum(whole), rel=0.1)


def test_a_loanee_scores_nothing_against_his_parent_club_whatever_the_user_assumes():
    snapshot, now = projected("2025-26-gw19-in-play")
    loanee = named("Zinchenko", "2025-26-gw19-in-play")
    starts = AssumedMinutes(player_id=loanee.id, minutes=90, gameweeks=(21, 22))
    for assumptions in (Assumptions(), Assumptions(minutes=(starts,))):
        forecast = Forecast(snapshot, now, assumptions=assumptions)
        assert forecast.points(loanee.id, 22) == 0 < forecast.points(loanee.id, 21)
    assert describe_loan_bars(snapshot, [loanee], forecast.gameweeks) == [
        "Zinchenko is on loan, and cannot face his parent club (Arsenal) in GW22."
    ]


def test_in_a_double_a_loanee_misses_one_match_of_the_two():
    haaland, snapshot = named("Haaland"), projected()[0]
    first, second = forecast_if(haaland, ineligible_gameweeks=(DOUBLE,)).projections(haaland.id, 33)
    assert 0.3 < first.play_chance < 0.6 > second.play_chance > 0.3
    fixtures = snapshot.club_fixtures(haaland.club_id)
    parent = snapshot.fixtures[first.fixture_id].opponent_id(haaland.club_id)
    weeks = tuple(f.gameweek for f in fixtures if f.opponent_id(haaland.club_id) == parent)
    first, second = forecast_if(haaland, ineligible_gameweeks=weeks).projections(haaland.id, 33)
    assert first.points == 0 < 4 < second.points


def test_a_postponed_match_is_forecast_but_counts_in_no_gameweek():
    forecast, haaland = forecast_if(), named("Haaland")
    [postponed] = forecast.projections(haaland.id, 0)
    assert forecast.snapshot.fixtures[postponed.fixture_id].gameweek is None
    assert postponed.points > 3
    assert sum(forecast.week(haaland.id, week).matches for week in forecast.gameweeks) == 6


def test_nothing_is_forecast_once_the_season_is_over():
    assert Forecast(*projected("2025-26-season-over")).gameweeks == []


def forecast_told(player_id, minutes):
    assumed = AssumedMinutes(player_id=player_id, minutes=minutes, gameweeks=(DOUBLE,))
    return Forecast(*projected(), Assumptions(minutes=(assumed,)))


def test_a_users_view_of_minutes_holds_for_its_gameweeks_alone():
    bruno, plain = named("B.Fernandes").id, forecast_if()
    told = [forecast_told(bruno, minutes) for minutes in (0, 15, 45, 90)]
    points = [forecast.points(bruno, DOUBLE) for forecast in told]
    assert points == sorted(set(points))
    assert points[0] == 0 < plain.points(bruno, DOUBLE) < points[-1]
    assert {forecast.points(bruno, BLANK) for forecast in told} == {plain.points(bruno, BLANK)}


def test_a_goalkeeper_who_is_said_to_be_benched_gets_no_cameo():
    raya = named("Raya").id
    assert forecast_told(raya, 15).week(raya, DOUBLE).play_chance == 0
