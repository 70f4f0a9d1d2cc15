import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chat.figures.check import check_figures
from chat.tools.calls import Call
from tests.plugins.demo import demo_snapshot


@pytest.fixture(scope="module")
def check():
    """Checks an answer about two players, A and B, and a club, C. Z was never looked up."""
    snapshot = demo_snapshot()
    a, b, z = sorted(snapshot.players.values(), key=lambda player: -player.points)[:3]
    club = next(c for c in snapshot.clubs.values() if c.id not in (a.club_id, b.club_id))
    players = [
        {"name": a.name, "price": 14.4, "owned_pct": 59.1, "total_points": 199, "minutes": 2503}
        | {"goals": 22, "assists": 7, "xg": 19.64, "expected_points": [10.6, 0.0, 4.7]},
        {"name": b.name, "price": 9.8, "owned_pct": 7.5, "total_points": 133, "minutes": 1995}
        | {"goals": 6, "assists": 8, "news": "Knock - 75% chance of playing"},
    ]
    table = [{"name": club.name, "position": 18, "form": "LLDLW", "results": ["FUL (A) L 1-2"]}]
    rivals = [
        {"name": "Net Gains", "manager": "Dave Hill", "total": 1850},
        {"name": "XI", "manager": "Meg"},
    ]
    calls = [
        Call("get_players", result={"players": players}),
        Call("get_teams", result={"teams": table}),
        Call("get_league", result={"bank": 0.7, "overall_rank": 1_234_567, "rows": rivals}),
    ]

    def check(answer, question=""):
        text = answer.format(A=a.name, B=b.name, C=club.name, Z=z.name, first=a.first_name)
        figures = check_figures(text, question, calls, snapshot)
        assert all(text[f["start"] : f["end"]] == f["text"] for f in figures)
        return figures

    return check


@pytest.mark.parametrize(
    "answer",
    [
        "{A} has 22 goals and 7 assists in 2,503 minutes.",
        "**{A}** (£14.4m) is owned by 59%, with 19.6 xG.",
        "**Buy {A}.** He has 199 points.\n- 22 goals\n- About 2,500 minutes",
        "{first} {A} has seven assists.",
        "{A} outscores {B}, 199 points to 133.",
        "{A} has 199 points to {B}'s 133.",
        "It is 199 points for {A} and 133 for {B}.",
        "{A} is 66 points ahead of {B} but £4.6m dearer.",
        "{A} has 29 goal involvements, and is 2.4 goals above his xG.",
        "{A} is projected 10.6 over the next 2 and 15.3 in total.",
        "Selling {A} for {B} leaves £4.6m, and with £0.7m in the bank that is £5.3m to spend.",
        "{B} has a 75% chance of playing.",
        "{C} are 18th, with three defeats in five, and lost 2-1 at Fulham.",
        "| | {A} | {B} |\n|---|---|---|\n| Goals | 22 | 6 |\n| Price | £14.4m | £9.8m |",
        "| Player | Goals | Assists |\n|---|---|---|\n| {A} | 22 | 7 |\n| {B} | 6 | 8 |",
        "You are ranked 1.2m, and Dave has 1,850.",
        "{A} is a forward who scores: 22 goals.",
        "A midfielder gets you less, and {B} has 6 goals.",
    ],
)
def test_a_true_figure_is_found(check, answer):
    figures = check(answer)
    assert figures
    assert [figure["text"] for figure in figures if not figure["checked"]] == []


@pytest.mark.parametrize(
    ("answer", "wrong"),
    [
        ("{A} has 23 goals and 7 assists.", ["23"]),
        ("{A} has 7 goals.", ["7"]),
        ("{A} has six goals.", ["six"]),
        ("{A} costs £14.5m.", ["£14.5m"]),
        ("{B} has 22 goals, and {A} has 6.", ["22", "6"]),
        ("{B} outscores {A}, 199 points to 133.", ["199"]),
        ("{A} is 67 points ahead of {B}.", ["67"]),
        ("{A} has 66 points.", ["66"]),
        ("{Z} has 22 goals.", ["22"]),
        ("{C} are 17th, and lost 3-1.", ["17th", "3-1"]),
        ("| | {B} | {A} |\n|---|---|---|\n| Goals | 22 | 6 |", ["22", "6"]),
        ("{A} is projected 10.6, 19.6 and 4.7.", ["19.6"]),
        ("Meg has 1,850.", ["1,850"]),
    ],
)
def test_a_wrong_figure_or_a_wrong_owner_is_marked(check, answer, wrong):
    assert [figure["text"] for figure in check(answer) if not figure["checked"]] == wrong


def test_a_source_says_whose_figure_it_is_and_how_it_was_reached(check):
    goals, gap = check("{A} has 22 goals, and 66 more points than {B}.")
    assert (goals["tool"], goals["source"].split(": ")[1]) == ("get_players", "goals 22")
    assert "total points 199, less " in gap["source"]


@pytest.mark.parametrize(
    "answer",
    [
        "A keeper's goal is worth 22.",
        "{A} is the pick. A keeper's goal is worth 22 points, and a defender's 7.",
        "{A} is in form, and each assist earns 7.",
        "Keep {A}. Defenders get 7 for keeping the ball out.",
        "{A} would get 199 points for a clean sheet.",
        "{A} is good: 7 per assist.",
        "The answer is 22.",
    ],
)
def test_a_rule_is_not_borne_out_by_some_players_figure(check, answer):
    assert {figure["checked"] for figure in check(answer)} == {False}


def test_a_rule_is_found_in_the_rules():
    calls = [Call("get_rules", result={"goal_points": {"GKP": 10, "DEF": 6}})]
    answer = "A keeper's goal is worth 10, and a defender's 7."
    figures = check_figures(answer, "", calls, demo_snapshot())
    assert [figure["checked"] for figure in figures] == [True, False]


@pytest.mark.parametrize(
    ("answer", "figures"),
    [
        ("{A} suma 10,6 puntos y 4,7 en la jornada 19.", {"10,6": True, "4,7": True}),
        ("{A} suma 2,7 puntos.", {"2,7": False}),
        ("{A} cuesta 14,4 M£ y lo tiene el 59,1 %.", {"14,4 M£": True, "59,1 %": True}),
        ("{A} kostet £14,4m, {B} 9,9 Millionen.", {"£14,4m": True, "9,9 Millionen": False}),
        ("{A} lleva 2.503 minutos y 19,64 xG.", {"2.503": True, "19,64": True}),
        ("{A} lleva 7 goles y 22 asistencias.", {"7": False, "22": False}),
        ("Tu puesto: 1.234.567.", {"1.234.567": True}),
        ("{A} a joué 2\u202f503 minutes.", {"2\u202f503": True}),
    ],
)
def test_a_number_is_one_figure_however_its_country_writes_it(check, answer, figures):
    assert {figure["text"]: figure["checked"] for figure in check(answer)} == figures


def test_a_list_without_spaces_is_not_a_decimal(check):
    assert [figure["text"] for figure in check("{A} scored 7,14,6")] == ["7", "14", "6"]


def test_dates_gameweeks_rules_and_the_users_own_numbers_claim_nothing(check):
    answer = (
        "1. In GW33-37 and gameweek 5 of 2025/26, by Sat 18 Apr 11:00 (3 d 5 h), play 3-4-3.\n"
        "2. Take a -4 for the next 5, per 90, under £6.5m: `7` [8](https://example.com/9)"
    )
    assert [figure["text"] for figure in check(answer, "mids under 6.5")] == ["8"]


@given(st.text("0123456789 .,-£%|\n*()mAB", max_size=200))
@settings(derandomize=True, database=None, deadline=None)
def test_the_figures_of_any_text_lie_in_order(check, text):
    edges = [edge for figure in check(text) for edge in (figure["start"], figure["end"])]
    assert edges == sorted(edges)


async def test_a_follow_up_is_checked_against_earlier_turns(api, claude, stars):
    claude.will_say("A fine player.")
    first = (await api.post("/api/chat", json={"question": f"who is {stars[0]}?"})).json()
    [player] = first["tool_calls"][0]["result"]["players"]
    claude.will_say(f"He has {player['total_points']} points and 987 goals.")
    body = {"question": "and?", "conversation": first["conversation"]}
    reply = (await api.post("/api/chat", json=body)).json()
    assert [figure["checked"] for figure in reply["figures"]] == [True, False]
    assert len(claude.requests) == 2
