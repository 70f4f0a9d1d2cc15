"""Questions worth asking: to start a chat, from the user's situation, and to follow an answer."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from django.conf import settings
from django.utils.html import format_html
from django.utils.safestring import SafeString

from chat.commands.buttons import Button
from chat.tools.advice.lineup import expiring_chips
from chat.tools.context import ToolContext
from fpldata.game import Status
from fpldata.managers.squad import Team
from fpldata.names import player_reference, unique_name
from fpldata.rules.transfers import squad_players
from fpldata.stats.gameweeks import blanks_and_doubles

MAX_STARTERS = 4
WEEKS_AHEAD = 4


@dataclass(frozen=True)
class Suggestion:
    text: str
    # An exact call, if it names a player. Or else the nearest command, for a site with no model.
    action: Button | str

    @property
    def attributes(self) -> SafeString:
        if isinstance(self.action, Button):
            return self.action.attributes(self.text)
        return format_html(
            'data-ask="{}"', self.text if settings.ANTHROPIC_API_KEY else self.action
        )


RATE = Suggestion("Rate my team", "/analyze_team")
CAPTAIN = Suggestion("Who should I captain?", "/captain_analysis")
PLAN = Suggestion("Plan my next five", "/plan_gameweek")
DRAFT = Suggestion("Draft me a team", "/wildcard")
LEAGUE = Suggestion("How’s my league?", "/league")
FIXTURES = Suggestion("Who has the best fixtures?", "/fixtures")


def suggest_starters(ctx: ToolContext, team: Team) -> list[Suggestion]:
    """The most pressing first."""
    if ctx.snapshot.next_gameweek(ctx.now) is None:
        return list(islice(suggest_after_season(team), MAX_STARTERS))
    about = (
        suggest_for_own_team(ctx, team) if team.squad.purchase_tenths else suggest_for_anyone(ctx)
    )
    return list(islice(about, MAX_STARTERS))


def suggest_for_own_team(ctx: ToolContext, team: Team) -> Iterator[Suggestion]:
    snapshot, squad, players = (
        ctx.snapshot,
        team.squad,
        squad_players(ctx.snapshot.players, team.squad),
    )
    if team.picks_gameweek and snapshot.unfinished_gameweek(ctx.now):
        yield Suggestion("How many points am I on?", "/live")
    if squad.unlimited:
        yield Suggestion("Draft my best 15", "/wildcard")
    if worries := [player for player in players if player.status != Status.AVAILABLE]:
        worst = max(worries, key=lambda p: p.price_tenths * (100 - (p.chance_of_playing or 0)))
        name = unique_name(snapshot, worst)
        plan = Button("plan_transfers", {"ban": [player_reference(worst)]}, explain=True)
        yield Suggestion(f"Should I sell {name}?", plan)
    if any(expiring_chips(ctx, team)):
        yield Suggestion("When should I play my chips?", "/team")
    soon = blanks_and_doubles(snapshot, range(squad.gameweek, squad.gameweek + WEEKS_AHEAD))
    for week, clubs in list(soon.items())[:1]:
        if clubs.blanking(players) or clubs.doubling(players):
            kind = "blank" if clubs.blanking(players) else "double"
            yield Suggestion(f"Am I ready for the GW{week} {kind}?", f"/lineup gw{week}")
    yield RATE
    if team.picks_gameweek:
        yield LEAGUE
    yield from (PLAN, CAPTAIN, FIXTURES)


def suggest_for_anyone(ctx: ToolContext) -> Iterator[Suggestion]:
    yield CAPTAIN if ctx.snapshot.current_gameweek(ctx.now) else DRAFT
    favourites = heapq.nlargest(2, ctx.snapshot.players.values(), key=lambda p: p.ownership_percent)
    names = " and ".join(unique_name(ctx.snapshot, player) for player in favourites)
    both = {"names": [player_reference(player) for player in favourites]}
    yield Suggestion(f"Compare {names}", Button("get_players", both, explain=True))
    yield Suggestion("Who are the best midfielders?", "/top mid")
    yield FIXTURES


def suggest_after_season(team: Team) -> Iterator[Suggestion]:
    if team.picks_gameweek:
        yield Suggestion("How did my season go?", "/rank")
        yield Suggestion("Who won my league?", "/league")
    yield Suggestion("Who scored the most points?", "/top points")
    yield Suggestion("Show the final table", "/table")
