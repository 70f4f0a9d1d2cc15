"""A lineup laid out for cards/_pitch.html. It belongs in a result's `card` field."""

from collections.abc import Collection, Mapping

from chat.tools.registry import ToolResult
from fpldata.game import Player, Position, Status
from fpldata.rules.lineups import Lineup
from fpldata.snapshot import Snapshot

FLAG_WORDS = {
    Status.DOUBTFUL: "Doubt",
    Status.INJURED: "Out",
    Status.SUSPENDED: "Ban",
    Status.NOT_IN_SQUAD: "Out",
    Status.GONE: "Left",
}


class Opponent(ToolResult):
    club: str
    home: bool
    difficulty: int


class Flag(ToolResult):
    label: str
    out: bool
    news: str


class Spot(ToolResult):
    name: str
    club: str
    position: Position
    opponents: list[Opponent]
    armband: str | None
    flag: Flag | None
    figure: str | None
    mark: str | None


class Pitch(ToolResult):
    lines: list[list[Spot]]  # From the goalkeeper forwards.
    bench: list[Spot]


def pitch(
    snapshot: Snapshot,
    lineup: Lineup,
    gameweek: int,
    figures: Mapping[int, str] | None = None,
    marks: Mapping[int, str] | None = None,
    flags: bool = True,
) -> Pitch:
    """By player id: a figure goes under his name, and a mark such as "In" on his shirt."""

    def spots(player_ids: Collection[int]) -> list[Spot]:
        return [
            Spot(
                name=player.name,
                club=snapshot.club_of(player).short_name,
                position=player.position,
                opponents=opponents(snapshot, player.club_id, gameweek),
                armband={lineup.captain_id: "C", lineup.vice_id: "V"}.get(player.id),
                flag=flag_of(player) if flags else None,
                figure=(figures or {}).get(player.id),
                mark=(marks or {}).get(player.id),
            )
            for player in (snapshot.players[i] for i in player_ids)
        ]

    starters = spots(lineup.starters)
    lines = [[spot for spot in starters if spot.position == position] for position in Position]
    return Pitch(lines=[line for line in lines if line], bench=spots(lineup.bench))


def opponents(snapshot: Snapshot, club_id: int, gameweek: int) -> list[Opponent]:
    return [
        Opponent(
            club=snapshot.clubs[fixture.opponent_id(club_id)].short_name,
            home=fixture.home_id == club_id,
            difficulty=fixture.difficulty(club_id),
        )
        for fixture in snapshot.club_fixtures_in(club_id, gameweek)
    ]


def flag_of(player: Player) -> Flag | None:
    if player.status == Status.AVAILABLE:
        return None
    doubtful = player.status == Status.DOUBTFUL
    chance = f"{player.chance_of_playing}%" if doubtful and player.chance_of_playing else None
    return Flag(label=chance or FLAG_WORDS[player.status], out=not doubtful, news=player.news)
