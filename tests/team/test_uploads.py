"""A user's own projections, from a CSV file to their forecast."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from accounts.deletion import delete_user
from accounts.models import Correction
from accounts.team.state import load_team_state
from accounts.team.uploads import UPLOADS_KEPT
from fpldata.errors import GameError
from fpldata.forecast.assumptions import OutsideProjection
from fpldata.forecast.expected import Forecast
from fpldata.forecast.export import COLUMNS, forecast_rows, write_csv
from fpldata.forecast.projection_files import MAX_BYTES, read_projections
from fpldata.names import find_player
from tests.plugins.forecast import projected
from tests.team.conftest import Sayer

WIDE = """Pos,ID,Name,BV,SV,Team,17_xMins,17_Pts,19_xMins,19_Pts
F,{a},Håvardsen,14.5,14.5,,88,9.5,80,7.25
M,{b},Okonedo,5.6,5.6,,45,2.5,,
"""


def id_of(name):
    return find_player(projected("demo")[0], name).match.id


def wide():
    return WIDE.format(a=id_of("Håvardsen"), b=id_of("Okonedo"))


def read(content):
    data = content if isinstance(content, bytes) else content.encode()
    return read_projections(projected("demo")[0], data, range(17, 39))


def test_the_solver_layout_is_read():
    a, b = id_of("Håvardsen"), id_of("Okonedo")
    expected = [(a, 17, 9.5, 88), (b, 17, 2.5, 45), (a, 19, 7.25, 80)]
    assert set(read(wide()).rows) == {OutsideProjection(*row) for row in expected}


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace(",", ";").replace(".", ",").encode("cp1252"),
        lambda text: text.replace(",", "\t").encode("utf-16"),
        lambda text: f"My model, v2\n,,,\n\n{text},,,,\n\n".encode("utf-8-sig"),
        lambda text: "sep=;\n" + text.replace(",", ";").replace("\n", ";\r\n"),
        lambda text: text.upper().replace("_", " ").replace(",", " , "),
        lambda text: text + text,
        lambda text: WIDE.format(a=3, b=""),  # Another season's ids, or none.
    ],
)
def test_a_file_as_spreadsheets_save_it_reads_as_a_clean_one(resave):
    assert read(resave(wide())) == read(wide())


def test_rows_that_cannot_be_used_are_reported_and_the_rest_count():
    more = f"M,{id_of('Okonedo')},Zzyzx,5,5,,90,5,90,5\nM,,Lindqvar,5,5,,90,lots,90,5\n"
    parsed = read(wide() + more)
    assert parsed.rows == read(wide()).rows
    assert parsed.unmatched == [
        "Line 4: “Zzyzx” is not clearly any player.",
        "Line 5: “lots” is not a number of points from -10 to 60.",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "No header"),
        (b"PK\x03\x04\x00\xff\xfe\x81", "No header"),
        ("event,element,points\n3,1,4.5\n", "GW17 or later"),
        ("event,element,points\n17,1,4,5\n", "Line 2 has more cells"),
        ("event,element,points\n17,1,4\n17,1,5\n", "second figure for GW17"),
        ("event,element,points\n17,1,inf\n", "not a number of points"),
        (b"x" * (MAX_BYTES + 1), "at most 2 MB"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(content, cause):
    with pytest.raises(GameError, match=cause):
        read(content)


@pytest.fixture
def season(demo, publish):
    snapshot, now = projected("demo")
    return publish(snapshot), now


async def test_our_own_export_uploads_whole_and_changes_nothing(
    season, api, alice, manager, tmp_path
):
    ours = Forecast(*season)
    write_csv(file := tmp_path / "ours.csv", COLUMNS, forecast_rows(ours))
    response = await api.post("/api/projections?weight_pct=100", content=file.read_bytes())
    assert response.json()["unmatched_count"] == 0
    mine = (await manager(*season, alice)).ctx.forecast
    assert len(mine.assumptions.outside) == len(season[0].players) * len(ours.gameweeks)
    weekly = [each.weekly("points", ours.gameweeks) for each in (mine, ours)]
    assert weekly[0] == pytest.approx(weekly[1], abs=0.03)


async def test_they_blend_by_weight_for_their_owner_alone(season, api, alice, stranger, manager):
    star, user = id_of("Håvardsen"), Sayer(manager, alice, *season)
    ours = Forecast(*season).points(star, 17)

    async def points():
        return pytest.approx((await user.state()).forecast.points(star, 17), abs=0.02)

    saved = (await api.post("/api/projections", content=wide())).json()
    assert await points() == (ours + 9.5) / 2
    theirs = await manager(*season, stranger)
    assert theirs.ctx.forecast.points(star, 17) == ours
    assert (await theirs.call("undo_corrections", ids=[saved["id"]])).error
    assert (await api.post("/api/projections", content="nonsense")).status_code == 400
    for _ in range(UPLOADS_KEPT + 1):  # However often a weight is tried, the file is not lost.
        await user.say("/assume my projections 100%")
        assert await points() == 9.5
        await user.say("/undo")
        assert await points() == (ours + 9.5) / 2


def test_a_removal_that_is_refused_says_why(season, client, alice, monkeypatch):
    client.force_login(alice)
    file = SimpleUploadedFile("mine.csv", wide().encode())
    client.post("/projections/", {"file": file, "weight": 50})
    monkeypatch.setattr("accounts.team.store.MAX_PREFERENCE_CHANGES", 1)
    assert "Undo some" in client.post(reverse("remove_projections"), follow=True).text


def test_the_page_uploads_reports_and_removes(season, client, alice, stranger):
    def send(text, weight=70):
        file = SimpleUploadedFile("mine.csv", text.encode())
        return client.post("/projections/", {"file": file, "weight": weight}).text

    client.force_login(alice)
    page = send(wide() + "M,,<b>Zzyzx,5,5,,90,5,90,5\n")
    assert "Your projections for 2 players in GW17-19, at 70% weight" in page
    assert "“&lt;b&gt;Zzyzx” is not clearly any player" in page
    assert "No header was found" in send("nonsense")
    for weight in range(1, 6):
        client.post("/projections/", {"weight": weight})
    assert alice.corrections.count() == 3

    client.force_login(stranger)
    assert "2 players" not in client.post("/projections/remove/", follow=True).text
    assert load_team_state(alice, *season).assumptions.outside_weight == 0.05
    client.force_login(alice)
    client.post("/projections/remove/")
    assert load_team_state(alice, *season).assumptions.outside == ()
    delete_user(alice)
    assert not Correction.objects.exists()
