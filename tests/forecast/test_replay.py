"""A season played on the default advice, checked by a referee that shares no code with it."""

import json
import runpy
import shutil
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from fpldata.forecast.archive import read_table
from tests.forecast.folders import write_table
from tests.needs import shared_path

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """Three real gameweeks of 2023-24, and three of the season before to learn from."""
    folder = tmp_path_factory.mktemp("history")
    for season in ("2022-23", "2023-24"):
        shorten(shared_path(f"history/{season}"), folder / season, gameweeks=3)
    return folder


def shorten(source, target, gameweeks):
    for name, column in {"deadlines": "event", "player_fixtures": "round"}.items():
        write_table(
            target, name, [r for r in read_table(source, name) if int(r[column]) <= gameweeks]
        )
    for name in ("events", "teams", "fixtures"):
        shutil.copy(source / f"{name}.csv.gz", target)


def replay(history, out, *arguments):
    call_command("replay", history, "--out", out, *arguments, stdout=StringIO())
    return {file.name: json.loads(file.read_text()) for file in out.iterdir()}


def test_each_run_is_legal_takes_its_own_path_and_can_be_repeated(history, tmp_path):
    runs = replay(history, tmp_path / "two", "--runs", 2, "--seed", 5)
    assert sorted(runs) == ["1.json", "2.json"]
    referee = runpy.run_path(str(shared_path("tools/score_season.py")))
    weeks = referee["referee"](referee["Season"](history / "2023-24"), runs["1.json"])
    assert [week["gameweek"] for week in weeks] == [1, 2, 3]
    assert sum(week["points"] for week in weeks) > 90
    assert runs["1.json"] != runs["2.json"]
    assert replay(history, tmp_path / "one", "--seed", 5) == {"1.json": runs["1.json"]}


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("--runs", 0), "at least 1"),
        (("--season", "2019-20"), "There is no season 2019-20"),
        (("--season", "2022-23"), "no earlier season to learn from"),
    ],
)
def test_a_replay_that_cannot_run_says_why(history, tmp_path, arguments, complaint):
    with pytest.raises(CommandError, match=complaint):
        replay(history, tmp_path, *arguments)
