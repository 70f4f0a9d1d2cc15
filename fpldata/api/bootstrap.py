"""`bootstrap-static/`: clubs, players, gameweeks and the game's rules."""

from datetime import datetime

from msgspec import Struct, field

from fpldata.api.payloads import STATS, Row, record
from fpldata.game import (
    Chip,
    ChipWindow,
    Club,
    Gameweek,
    Player,
    Position,
    PositionRules,
    Rules,
    Status,
)

POSITIONS = {1: Position.GKP, 2: Position.DEF, 3: Position.MID, 4: Position.FWD}
STATUSES = {
    "a": Status.AVAILABLE,
    "d": Status.DOUBTFUL,
    "i": Status.INJURED,
    "s": Status.SUSPENDED,
    "n": Status.NOT_IN_SQUAD,
    "u": Status.GONE,
}
CLUB = {"id": "id", "code": "code", "name": "name", "short_name": "short_name"}
PLAYER = STATS | {
    "id": "id",
    "code": "code",
    "name": "web_name",
    "first_name": "first_name",
    "second_name": "second_name",
    "known_name": "known_name",
    "birth_date": "birth_date",
    "joined_club_on": "team_join_date",
    "club_id": "team",
    "price_tenths": "now_cost",
    "season_price_change_tenths": "cost_change_start",
    "gameweek_price_change_tenths": "cost_change_event",
    "chance_of_playing": "chance_of_playing_next_round",
    "news": "news",
    "news_at": "news_added",
    "news_link": "scout_news_link",
    "form": "form",
    "points_per_game": "points_per_game",
    "ownership_percent": "selected_by_percent",
    "fpl_expected_points": "ep_next",
    "transfers_in": "transfers_in_event",
    "transfers_out": "transfers_out_event",
    "penalty_order": "penalties_order",
    "free_kick_order": "direct_freekicks_order",
    "corner_order": "corners_and_indirect_freekicks_order",
    "price_progress_percent": "price_change_percent",
    "price_locked_until": "price_change_locked_until",
    "price_calibrating": "price_change_calibrating",
}
PRICE_PROJECTION = {
    "nights_ahead": "offset",
    "percent": "projected_percent",
    "likelihood": "likelihood",
}
GAMEWEEK = {
    "id": "id",
    "deadline": "deadline_time",
    "finished": "finished",
    "checked": "data_checked",
    "average_points": "average_entry_score",
    "highest_points": "highest_score",
    "most_captained_id": "most_captained",
    "most_selected_id": "most_selected",
    "most_bought_id": "most_transferred_in",
    "top_player_id": "top_element",
}
RULES = {
    "squad_size": "squad_squadsize",
    "lineup_size": "squad_squadplay",
    "club_limit": "squad_team_limit",
    "budget_tenths": "squad_total_spend",
    "sell_on_fee": "transfers_sell_on_fee",
    "transfer_cap": "transfers_cap",
}
POSITION_RULES = {
    "in_squad": "squad_select",
    "min_starting": "squad_min_play",
    "max_starting": "squad_max_play",
}
CHIP_WINDOW = {"chip": "name", "first_gameweek": "start_event", "last_gameweek": "stop_event"}
SCORING = STATS | {"short_play": "short_play", "long_play": "long_play"}


class Config(Struct):
    scoring: Row = {}
    settings: Row = {}


class Bootstrap(Struct):
    events: list[Row]
    teams: list[Row]
    elements: list[Row]
    element_types: list[Row]
    chips: list[Row] = []
    game_settings: Row = {}
    game_config: Config = field(default_factory=Config)
    total_players: int | None = None

    def clubs(self) -> tuple[Club, ...]:
        return tuple(record(Club, row, CLUB) for row in self.teams)

    def players(self) -> tuple[Player, ...]:
        """Footballers only: FPL has listed club managers as a fifth kind of player."""
        return tuple(
            read_player(row) for row in self.elements if row.get("element_type") in POSITIONS
        )

    def gameweeks(self) -> tuple[Gameweek, ...]:
        return tuple(_gameweek(row) for row in self.events)

    def rules(self) -> Rules:
        extra = self.game_settings.get("max_extra_free_transfers")
        chips = [row for row in self.chips if row.get("name") in list(Chip)]
        return record(
            Rules,
            self.game_settings,
            RULES,
            max_free_transfers=None if extra is None else int(extra) + 1,
            chips=[record(ChipWindow, row, CHIP_WINDOW) for row in chips],
            positions={
                position: record(PositionRules, row, POSITION_RULES, scoring=self.scoring(position))
                for row in self.element_types
                if (position := POSITIONS.get(row["id"]))
            },
        )

    def scoring(self, position: Position) -> dict[str, int]:
        given = {ours: self.game_config.scoring.get(theirs) for ours, theirs in SCORING.items()}
        return {
            name: points.get(position, 0) if isinstance(points, dict) else points
            for name, points in given.items()
            if points is not None
        }

    def price_change_times(self) -> tuple[datetime, ...]:
        times = self.game_config.settings.get("price_change_deadlines") or ()
        return tuple(map(datetime.fromisoformat, times))


def read_player(row: Row) -> Player:
    projections = [
        {ours: night.get(theirs) for ours, theirs in PRICE_PROJECTION.items()}
        for night in row.get("price_change_projections") or ()
    ]
    return record(
        Player,
        row,
        PLAYER,
        position=POSITIONS[row["element_type"]],
        # A flag that we have not met is still a flag.
        status=STATUSES.get(row.get("status") or "a", Status.DOUBTFUL),
        price_projections=projections,
        ineligible_gameweeks=[
            risk["gameweek"]
            for risk in row.get("scout_risks") or ()
            if isinstance(risk, dict)
            and risk.get("property") == "loan_ineligible"
            and risk.get("gameweek")
        ],
    )


def _gameweek(row: Row) -> Gameweek:
    plays = row.get("chip_plays") or ()
    return record(
        Gameweek,
        row,
        GAMEWEEK,
        top_player_points=(row.get("top_element_info") or {}).get("points"),
        chip_plays={play.get("chip_name"): play.get("num_played") for play in plays},
    )
