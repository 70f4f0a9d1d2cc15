"""A squad is read from any ordinary layout."""

from contextlib import suppress
from itertools import groupby
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chat.tools.resolve import full_name
from fpldata.demo.calendar import BEFORE_DEADLINE
from fpldata.game import Position, Status
from fpldata.names import find_player, fold
from fpldata.parsing.cursor import ParseError
from fpldata.parsing.squads import MAX_SQUAD_LENGTH, read_squad
from fpldata.rules.lineups import place_on_pitch
from tests.plugins.demo import demo_snapshot
from tests.plugins.recordings import recorded

HEADINGS = dict(zip(Position, ["Goalkeepers", "Defenders", "Midfielders", "Forwards"], strict=True))


def read(snapshot, text):
    return read_squad(snapshot, text, coming=33)


def lines(players):
    return [(position, list(line)) for position, line in groupby(players, lambda p: p.position)]


def by_line(players, within, between):
    return between.join(within.join(p.name for p in line) for _, line in lines(players))


def club(snapshot, player):
    return snapshot.club_of(player).short_name


LAYOUTS = {
    "commas": lambda s, xi, bench: ", ".join(p.name for p in xi + bench),
    "spaces": lambda s, xi, bench: " ".join(p.name for p in xi + bench).lower(),
    "capitals": lambda s, xi, bench: ";".join(p.name for p in xi + bench).upper(),
    "no accents": lambda s, xi, bench: "\r\n".join(fold(p.name) for p in xi + bench),
    "full names": lambda s, xi, bench: "\n".join(full_name(p) for p in xi + bench),
    "slashes": lambda s, xi, bench: f"rmt {by_line(xi, ' ', ' / ')} // {by_line(bench, ' ', ' ')}",
    "forum": lambda s, xi, bench: (
        f"{by_line(xi, ' - ', chr(10))}\n\nBench: {by_line(bench, ', ', ', ')}\n1FT, 0.3 ITB"
    ),
    "hyphens": lambda s, xi, bench: f"{by_line(xi, '-', chr(10))}\n({by_line(bench, ', ', ', ')})",
    "brackets": lambda s, xi, bench: "\n".join(
        f"{by_line(line, ' - ', '')} ({sub.name})"
        for (_, line), sub in zip(lines(xi), bench, strict=True)
    ),
    "prose": lambda s, xi, bench: (
        f"So my team is {by_line(xi, ' and ', ', then ')}. Subs are {by_line(bench, '', ', ')}."
        " Any thoughts, or should I roll?"
    ),
    "numbered": lambda s, xi, bench: "\n".join(
        f"{n}. {p.name} ({club(s, p)}) £{p.price_tenths / 10}m" for n, p in enumerate(xi + bench, 1)
    ),
    "headings": lambda s, xi, bench: "\n".join(
        f"**{HEADINGS[position]}:**\n" + "\n".join(f"• {p.name}" for p in line)
        for position, line in lines(sorted(xi + bench, key=place_on_pitch))
    ),
    "spreadsheet": lambda s, xi, bench: (
        "Player\tClub\tPos\tPrice\n"
        + "\n".join(
            f"{p.name}\t{s.club_of(p).name}\t{p.position}\t{p.price_tenths / 10}"
            for p in xi + bench
        )
    ),
    "table": lambda s, xi, bench: "\n".join(
        f"| {p.position} | {p.name} | {club(s, p)} | {p.points} pts |" for p in xi + bench
    ),
    "FPL's pitch": lambda s, xi, bench: "\n".join(
        f"{s.club_of(p).name}\n{p.name}\n{s.clubs[p.club_id % 20 + 1].short_name} (H)"
        for p in xi + bench
    ),
    "FPL's list": lambda s, xi, bench: "\n".join(
        f"{p.name}\n{club(s, p)}{p.position}\n{p.form}\t{p.points}" for p in xi + bench
    ),
}


def drawn_squad(snapshot, seed):
    """A 4-4-2 and its bench, of players whose FPL name means them."""
    dice, picked = Random(seed), {}
    for position, limits in snapshot.rules.positions.items():
        pool = [
            p
            for p in snapshot.players.values()
            if p.position == position and p.status != Status.GONE
        ]
        dice.shuffle(pool)
        known = (p for p in pool if find_player(snapshot, p.name).match == p)
        picked[position] = [next(known) for _ in range(limits.in_squad)]
    return [p for line in picked.values() for p in line[1:]], [line[0] for line in picked.values()]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("season", ["demo", "real"])
def test_any_squad_survives_the_layout(season, layout):
    snapshot = demo_snapshot() if season == "demo" else recorded()[0]
    for seed in range(6):
        xi, bench = drawn_squad(snapshot, f"{layout} {seed}")
        selection = read(snapshot, typed := LAYOUTS[layout](snapshot, xi, bench))
        assert (set(selection.players), list(selection.unplaced)) == (set(xi + bench), []), typed
        if layout != "headings":
            assert set(selection.lineup.starters) == {player.id for player in xi}, typed


def test_names_that_run_together_stay_apart():
    typed = "james travers bruno g. beto"
    players = read(recorded("2026-27-preseason-august")[0], typed).players
    assert [player.name for player in players] == ["James", "Travers", "Bruno G.", "Beto"]


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.text(max_size=200))
def test_any_text_is_read_without_a_crash_or_a_repeat(text):
    players = read(demo_snapshot(), text).players
    assert len(set(players)) == len(players)


async def test_eleven_nicknames_are_read_and_the_missing_bench_is_noted(toolbox):
    typed = "rmt raya / gab vvd guehi / bruno saka szobo mgw / haaland (c) jp dcl"
    squad = await toolbox(*recorded("2026-27-preseason-august")).facts("get_squad", typed=typed)
    assert [player["name"] for player in squad["players"]] == [
        *["Raya", "Gabriel", "Virgil", "Guéhi", "B.Fernandes", "Saka", "Szoboszlai"],
        *["Gibbs-White", "Haaland", "João Pedro", "Calvert-Lewin"],
    ]
    assert squad["players"][8]["role"] == "captain"
    assert squad["warnings"] == ["Not the whole squad: 1 GKP, 2 DEF, 1 MID missing."]


@pytest.mark.parametrize(
    ("typed", "club_name"),
    [("GK: Palmer", "IPS"), ("MID: Palmer", "CHE"), ("Palmer (IPS)", "IPS"), ("Palmer", "CHE")],
)
def test_the_layout_settles_a_shared_name(typed, club_name):
    snapshot, _ = recorded("2026-27-preseason-august")
    assert [club(snapshot, p) for p in read(snapshot, typed).players] == [club_name]


async def test_an_unknown_name_is_reported_and_too_much_text_is_refused(toolbox):
    tools = toolbox(demo_snapshot(), BEFORE_DEADLINE)
    squad = await tools.facts("get_squad", typed="Okonedo, Qwxzt")
    assert squad["warnings"][0] == "“Qwxzt” is not in the 2026/27 game."
    refused = await tools.call("get_squad", typed="x" * (MAX_SQUAD_LENGTH + 1))
    assert "up to 4,000 characters" in refused.error
    for wordy, limit in ("Okonedo " * 121, "over 120 words"), ("qwxzt " * 31, "not understood"):
        assert limit in (await tools.call("get_squad", typed=wordy)).error


@pytest.mark.parametrize(
    ("typed", "bank", "free_transfers"),
    [
        ("£1m in the bank, no FTs", 10, 0),
        ("two free transfers and nothing in the bank", 0, 2),
        ("1 free, 700k itb", 7, 1),
        ("bank is 0.3", 3, None),
        ("ok so 0.8 left", 8, None),
        ("no free hit, 1 free hit left", None, None),
    ],
)
def test_money_is_read_in_words_too(typed, bank, free_transfers):
    squad = read(demo_snapshot(), f"Okonedo {typed}")
    assert (squad.bank_tenths, squad.free_transfers, squad.unplaced) == (bank, free_transfers, [])


SQUAD = (
    "Raya / Gabriel, Virgil, Guehi, {fourth} / Saka, Palmer, Semenyo, B.Fernandes"
    " / Haaland (c), Bowen\nBench: Dubravka, Senesi, Anderson, Thiago"
)
WHOLE = SQUAD.format(fourth="Tarkowski")


def names(squad):
    return [player.name for player in squad.players]


@pytest.mark.parametrize(
    ("talk", "options", "bank"),
    [
        ("\n\nA) Bowen > Watkins, B) roll", [("Bowen", "Watkins")], None),
        (" A) Bowen -> Watkins B) Saka to Foden", [("Bowen", "Watkins"), ("Saka", "Foden")], None),
        ("\n1FT 0.8 left\n1. Watkins in for Bowen\n2. Save FT", [("Bowen", "Watkins")], 8),
        ("\n(a) Bowen > Watkins (0.2 left)\n(b) do nothing", [("Bowen", "Watkins")], None),
        (
            "\nOption 1: Bowen + Saka > Watkins + Foden for a -4\nOption 2: roll. 0.5 itb",
            [("Bowen Saka", "Watkins Foden")],
            5,
        ),
        (". Bowen to Watkins or Welbeck?", [("Bowen", "Watkins"), ("Bowen", "Welbeck")], None),
        (" should I sell Saka for Foden or roll?", [("Saka", "Foden")], None),
        ("\nWatchlist: Foden, Watkins", [], None),
        ("\nIs Foden any good?", [], None),
        ("\nShould I captain Saka or Palmer?", [], None),
    ],
)
def test_talk_after_a_squad_is_no_part_of_it(talk, options, bank):
    snapshot = recorded()[0]
    alone, squad = read(snapshot, WHOLE), read(snapshot, WHOLE + talk)
    assert (squad.players, squad.lineup, squad.unplaced) == (alone.players, alone.lineup, [])
    assert [(" ".join(o.sold), " ".join(o.bought)) for o in squad.options] == options
    assert (squad.bank_tenths, squad.unread_options) == (bank, [])


def test_an_option_that_is_no_transfer_is_quoted():
    squad = read(recorded()[0], WHOLE + "\nA) Bowen > Watkins\nB) Free hit")
    assert (squad.unread_options, squad.chips_played) == (["Free hit"], {})


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Tarkowski (was Keane)", "Tarkowski"),
        ("Tarkowski 5.5 (in for Keane)", "Tarkowski"),
        ("Tarkowski instead of Keane", "Tarkowski"),
        ("Tarkowski (Keane out)", "Tarkowski"),
        ("~~Keane~~ Tarkowski", "Tarkowski"),
        ("Tarkowski -> Keane", "Tarkowski"),
        ("Tarkow…", "Tarkowski"),
        ("Van de V...", "Van de Ven"),
        ("Van de V…", "Van de Ven"),
        ("Wan-Biss…", "Wan-Bissaka"),
        ("N Williams", "N.Williams"),
        ("L. Martinez", "Martinez"),
        ("vdv", "Van de Ven"),
    ],
)
def test_a_name_is_read_as_it_is_pasted(typed, name):
    squad = read(recorded()[0], f"ok so... {SQUAD.format(fourth=typed)} hmm thoughts... cheerz")
    assert (len(squad.players), names(squad)[4], squad.unplaced) == (15, name, [])


def test_a_sixteenth_name_in_the_list_is_not_dropped():
    assert names(read(recorded()[0], f"{WHOLE}, Foden"))[-1] == "Foden"


@pytest.mark.parametrize(
    ("words", "chips"),
    [("WC active", {33: "wildcard"}), ("my wildcard draft", {}), ("free hit not active", {})],
)
def test_a_chip_is_played_only_if_the_paste_says_so(words, chips):
    assert read(recorded()[0], f"{words}: {WHOLE}").chips_played == chips


FRAGMENTS = 'Okonedo Bank ( ) (c) C v : … ... - > A) b) was or 0.8 left itb { } "element" #1234 \n'


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(FRAGMENTS.split(" ")) | st.text(max_size=4), max_size=25))
def test_no_mixture_of_fragments_after_a_squad_crashes_or_loses_a_player(fragments):
    snapshot = demo_snapshot()
    xi, bench = drawn_squad(snapshot, "fragments")
    with suppress(ParseError):
        squad = read(snapshot, LAYOUTS["commas"](snapshot, xi, bench) + "\n" + " ".join(fragments))
        assert list(squad.players[:15]) == xi + bench
