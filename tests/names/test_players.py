import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from fpldata.game import Position
from fpldata.names import (
    NameMatch,
    find_player,
    is_club,
    lists,
    player_reference,
    split_names,
    unique_name,
)
from fpldata.snapshot import Snapshot
from tests.names.typed_names import nicknames, strangers, variations
from tests.plugins.demo import demo_snapshot
from tests.plugins.recordings import MAIN, recorded

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
demo_players = st.deferred(lambda: st.sampled_from(list(demo_snapshot().players.values())))


def who(snapshot, text, owned_ids=()):
    player = find_player(snapshot, text, owned_ids).match
    return player and f"{player.name} {snapshot.club_of(player).short_name}"


def test_every_listed_nickname_finds_its_player(season):
    found = {typed.text: find_player(season, typed.text).match for typed in nicknames()}
    assert len(found) > 90
    assert {t.text: t.code for t in nicknames()} == {n: p and p.code for n, p in found.items()}


def test_generated_spellings_are_97_percent_right_and_never_confidently_wrong():
    snapshot, _ = recorded(MAIN)
    cases = [*variations(snapshot, seed=11), *strangers(snapshot, "2023-24")]
    found = [(typed, find_player(snapshot, typed.text)) for typed in cases]
    missed = [(typed, f) for typed, f in found if (f.match and f.match.code) != typed.code]
    assert len(missed) < 0.03 * len(cases)
    assert [typed for typed, f in missed if f.match and not (f.guessed or f.completed)] == []


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Van Dijk", "Virgil LIV"),
        ("  van  DIJK ", "Virgil LIV"),
        ("odegaard", "Ødegaard ARS"),
        ("gross", "Groß BHA"),
        ("kadioglu", "F.Kadıoğlu BHA"),
        ("S\u030ces\u030cko", "Šeško MUN"),
        ("O’Reilly", "O'Reilly MCI"),
        ("bruno fernandes", "B.Fernandes MUN"),
        ("fernandes", "B.Fernandes MUN"),
        ("palmer", "Palmer CHE"),
        ("Palmer (IPS)", "Palmer IPS"),
        ("ipswich keeper palmer", "Palmer IPS"),
        ("rodgers", "Rogers CHE"),
        ("van dyke", "Virgil LIV"),
        ("Haaland (c)", "Haaland MCI"),
        ("Haaland £14.5m", "Haaland MCI"),
        ("Haaland 14,5m", "Haaland MCI"),
        ("vn hecke", "Van Hecke TOT"),
    ],
)
def test_a_name_is_found_however_it_is_typed(season, typed, meant):
    assert who(season, typed) == meant


@pytest.mark.parametrize(
    "typed",
    [
        "salah",
        "mo",
        "kane",
        "harry kane",
        "kdb",
        "trent",
        "son",
        "bowen",
        "Foster",
        "Roberts",
        "March",
        "Price",
        "Cancelo",
        "Kroos",
        "Guardiola",
        "ebs",
        "",
    ],
)
def test_somebody_absent_is_never_swapped_for_a_near_name(season, typed):
    assert who(season, typed) is None


def test_a_shared_name_with_no_clear_favourite_gives_the_candidates(season):
    found = find_player(season, "phillips")
    assert found.ambiguous
    assert len([player for player in found.candidates if "Phillips" in player.name]) >= 3


def test_a_manager_means_the_namesake_whom_they_own(season):
    for phillips in find_player(season, "phillips").candidates[:3]:
        assert find_player(season, "phillips", {phillips.id}).match == phillips


def test_a_player_survives_the_respelling_of_his_name(season):
    before = find_player(season, "Ødegaard").match
    respelt = replace(before, name="Odegaard", second_name="Odegaard")
    players = tuple(respelt if p == before else p for p in season.season.players)
    after = Snapshot(replace(season.season, players=players))
    assert {find_player(after, n).match.code for n in ("Ødegaard", "odegaard")} == {before.code}


def test_every_player_has_a_name_that_finds_him(season):
    players = season.players.values()
    assert [p.name for p in players if find_player(season, unique_name(season, p)).match != p] == []


def test_names_of_several_words_need_no_separators(season):
    typed = "joao pedro van dijk salah saka"
    assert split_names(season, typed) == ["joao pedro", "van dijk", "salah", "saka"]


def test_a_known_name_among_other_words_is_offered_and_not_assumed(season):
    found = find_player(season, "Roy Keane")
    assert (found.match, [player.name for player in found.candidates]) == (None, ["Keane"])


def test_a_long_run_of_junk_gets_few_searches_and_keeps_its_names(season, monkeypatch):
    searched = []
    monkeypatch.setattr(
        lists, "find_player", lambda s, name: searched.append(name) or find_player(s, name)
    )
    junk = " ".join(f"the zq{a}{b}" for a in "bcdfg" for b in "hjklmn")
    assert split_names(season, f"{junk} joao pedro, virgil van dyk")[-2:] == [
        "joao pedro",
        "virgil van dyk",
    ]
    assert len(searched) <= lists.MAX_GUESSES + len(["joao", "pedro", "joao pedro", "virgil"])


@seeded
@given(
    demo_players,
    st.sampled_from([str.upper, str.lower, str.swapcase]),
    st.text(" \t\xa0", max_size=3),
)
def test_case_and_spacing_change_nothing(player, recase, space):
    name = f"{player.first_name} {player.second_name}"
    typed = space + recase(name).replace(" ", f" {space}") + space
    assert find_player(demo_snapshot(), typed) == find_player(demo_snapshot(), name)


@seeded
@given(st.lists(demo_players, min_size=1, max_size=5), st.sampled_from([", ", " vs ", "/", "\n"]))
def test_a_typed_list_gives_back_its_players(players, separator):
    snapshot = demo_snapshot()
    typed = separator.join(unique_name(snapshot, player) for player in players)
    assert [find_player(snapshot, name).match for name in split_names(snapshot, typed)] == players


@seeded
@given(st.text(max_size=80))
def test_any_text_gets_an_answer_from_the_game(text):
    found = find_player(demo_snapshot(), text)
    assert found.match not in found.candidates
    assert {found.match, *found.candidates} <= {None, *demo_snapshot().players.values()}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("C Wilson", "Wilson WHU"),
        ("l. martinez", "Martinez MUN"),
        ("Van de V…", "Van de Ven TOT"),
        ("B.Fernan...", "B.Fernandes MUN"),
        ("Hudson-O… NFO", "Hudson-Odoi NFO"),
        ("Gabriel…", "Gabriel ARS"),
        ("VH", "Van Hecke BHA"),
        ("mgw", "Gibbs-White NFO"),
        ("AWB", "Wan-Bissaka WHU"),
        ("hendo", "Henderson CRY"),
        ("gw", None),
        ("dc", None),
        ("#1", None),
    ],
)
def test_initials_nicknames_and_names_cut_short(typed, meant):
    assert who(recorded(MAIN)[0], typed) == meant


@pytest.mark.parametrize(
    ("typed", "position", "meant"),
    [
        ("wilson", Position.FWD, "Callum"),
        ("wilson", Position.MID, "Harry"),
        ("martinez", Position.DEF, "Lisandro"),
        ("haaland", Position.DEF, "Erling"),
        ("H Wilson", Position.FWD, "Harry"),
        ("gabriel", Position.MID, "Gabriel"),
    ],
)
def test_a_position_chooses_between_namesakes_and_overrules_no_name(typed, position, meant):
    assert find_player(recorded(MAIN)[0], typed, positions=[position]).match.first_name == meant


def test_the_namesake_among_those_expected_wins_however_obscure(season):
    keeper = find_player(season, "Palmer (IPS)").match
    assert find_player(season, "palmer", among={keeper.id}).match == keeper


def test_a_reference_finds_its_player_in_any_season_whatever_the_hints(season):
    earlier = find_player(recorded(MAIN)[0], "palmer").match
    found = find_player(season, player_reference(earlier), positions=[Position.GKP])
    assert (found.match.code, found.candidates) == (earlier.code, ())


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("CHE", True), ("man u", True), ("Fulhm", True), ("Cherki", False), ("Trafford", False)],
)
def test_a_club_is_told_from_a_player(season, typed, expected):
    assert is_club(season, typed) is expected


def test_what_is_longer_than_any_name_is_not_searched_for(season):
    assert find_player(season, "Haaland " + "漢" * 4000) == NameMatch()
