"""The demo's cup: 101 has a bye, beats 112, and meets 105 in GW17 and Dave in GW18."""

import json

import pytest

from fpldata.demo import cup
from fpldata.demo.api import respond
from fpldata.demo.calendar import BEFORE_DEADLINE, IN_PLAY, SEASON_OVER, after_deadline
from tests.plugins.tools import card_html


def opponent_in(gameweek):
    rows = json.loads(respond(f"leagues-h2h-matches/league/13/?event={gameweek}"))["results"]
    pairs = ({row["entry_1_entry"], row["entry_2_entry"]} for row in rows)
    return sum(next(pair for pair in pairs if 101 in pair)) - 101


@pytest.mark.parametrize(
    "typed",
    [
        "cup",
        "my Cup",
        "work cup",
        "work league knock-out",
        "16",
        "11 cup",
        "example.com/leagues/11/cup",
    ],
)
async def test_a_cup_gives_the_round_the_results_and_the_next_opponent(friday, typed):
    [call] = await friday.command(f"/league {typed}")

    facts = call.facts
    assert (facts["name"], facts["round"]) == ("Work League Cup", "Quarter-final")
    bye, won, coming = facts["your_matches"]
    assert (bye["result"], won["result"], won["opponent_entry"]) == ("bye", "won", 112)
    assert won["your_points"] > won["opponent_points"]
    assert (coming["opponent_entry"], "your_points" in coming) == (105, False)
    assert len(facts["matches"]) == 4
    assert "You play “Zezinho Royale”" in card_html(call)


async def test_a_match_in_play_has_the_same_scores_as_the_points_card(saturday):
    call = await saturday.call("get_league", league="cup")

    match = call.facts["your_matches"][-1]
    scores = [(await saturday.facts("get_points", entry=i))["points_after_hit"] for i in (101, 105)]
    assert [match["your_points"], match["opponent_points"]] == scores
    assert [side["points"] for side in call.facts["matches"][0]["sides"]] == scores
    assert call.result["card"]["live"]


@pytest.mark.parametrize("moment", [BEFORE_DEADLINE, IN_PLAY])
async def test_the_opponent_is_the_one_still_to_be_played(linked, moment):
    box = await linked(moment)

    [h2h], [in_cup] = await box.command("/rival h2h"), await box.command("/rival my cup opponent")

    assert h2h.facts["rival"]["entry"] == opponent_in(17) != opponent_in(16)
    assert in_cup.facts["rival"]["entry"] == 105
    assert "GW17 (Quarter-final)" in in_cup.facts["note"]


@pytest.mark.parametrize(
    ("moment", "entry_id", "status"),
    [
        (BEFORE_DEADLINE, 112, "“Winter Is Coming” knocked you out of “Work League Cup” in GW16"),
        (after_deadline(15, -1), 101, "You have a bye"),
        (after_deadline(17, 60), 101, "FPL has yet to decide your match"),
        (SEASON_OVER, cup.draw_round(19)[0].winner_id, "You won “Work League Cup”"),
        (after_deadline(10, -1), 101, "FPL has not drawn a cup"),
    ],
)
async def test_with_no_opponent_it_says_why(linked, moment, entry_id, status):
    box = await linked(moment, entry_id)

    assert status in (await box.call("get_rival", league="cup")).error


@pytest.mark.parametrize(("is_winner", "status"), [(True, "are through"), (False, "knocked you")])
async def test_a_knock_out_of_a_head_to_head_league_goes_by_its_winner(
    friday, fpl, is_winner, status
):
    winner = 101 if is_winner else opponent_in(16)

    def level_semi_final(page):
        own = (r for r in page["results"] if 101 in (r["entry_1_entry"], r["entry_2_entry"]))
        page["results"] = [row for row in own if row["event"] == 16]
        for row in page["results"]:
            row.update(is_knockout=True, knockout_name="Semi-final", winner=winner)
            row.update(entry_1_win=0, entry_2_win=0, entry_1_points=50, entry_2_points=50)

    fpl.edits["leagues-h2h-matches"] = level_semi_final

    facts = await friday.facts("get_league", league="h2h")

    assert status in (await friday.call("get_rival", league="h2h")).error
    assert status in facts["your_status"]
    assert facts["round"] == "Semi-final"
    assert (facts["matches"][0]["winner"] == "Winter Is Coming") is is_winner


async def test_one_of_fpls_own_cups_is_read_from_the_teams_page_alone(linked, fpl):
    def move_to_overall(page):
        if "leagues" in page:
            work, *_, overall = page["leagues"]["classic"]
            work["cup_league"], overall["cup_league"] = None, 16

    fpl.edits["entry/101/"] = move_to_overall
    friday = await linked(BEFORE_DEADLINE)

    facts = await friday.facts("get_league", league="overall cup")

    assert (facts["name"], facts["managers"]) == ("Overall Cup", 9_400_000)
    assert facts["your_matches"][-1]["opponent_entry"] == 105
    assert not any(path.startswith("leagues-h2h-matches") for path in fpl.requests)


async def test_a_league_with_cup_in_its_name_is_still_a_league(linked, fpl):
    fpl.edits["entry/101/"] = lambda page: (
        "leagues" in page and page["leagues"]["classic"][1].update(name="World Cup Winners")
    )
    box = await linked(BEFORE_DEADLINE)

    assert (await box.facts("get_league", league="world cup"))["id"] == 12
    assert (await box.facts("get_league", league="cup"))["is_cup"]
