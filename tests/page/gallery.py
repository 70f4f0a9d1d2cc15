"""Every tool's card, in each of its forms."""

from chat.tools.registry import all_tools
from tests.plugins.top_managers import publish_demo_sample


def affordable_swap(ctx):
    """One of the user's players, and the most owned like him who costs less."""
    players = sorted(ctx.snapshot.players.values(), key=lambda p: -p.ownership_percent)
    sold = next(player for player in players if player.id in ctx.owned_ids)
    clubs = {player.club_id for player in players if player.id in ctx.owned_ids}
    bought = next(
        player
        for player in players
        if player.club_id not in clubs
        and player.position == sold.position
        and player.price_tenths < sold.price_tenths - 10
    )
    return [[f"{player.first_name} {player.second_name}"] for player in (sold, bought)]


def examples(ctx):
    """Arguments by tool. A tool that is not here is called with none."""
    sell, buy = affordable_swap(ctx)
    club = next(iter(ctx.snapshot.clubs.values())).name
    return {
        "get_players": [{"names": sell}, {"names": [*sell, *buy, "Nobody Atall"]}],
        "get_teams": [{}, {"names": [club]}],
        "get_fixtures": [{}, {"clubs": [club]}],
        "check_transfers": [{"sell": sell, "buy": buy}],
        "compare_moves": [
            {"ideas": [{"sell": sell, "buy": buy}], "horizon": 2},
            {"ideas": [{"sell": sell}], "horizon": 2},
        ],
        "plan_transfers": [{"horizon": 3}],
        "draft_squad": [{"horizon": 1}],
        "get_chances": [{}, {"rival": "h2h"}],
        "time_chip": [{"chip": "bboost", "horizon": 3}],
        "correct_squad": [{"sold": sell, "bought": buy}],
        "get_league": [{}, {"league": "cup"}],
        "get_top_managers": [{}, {"tier": 1000, "players": sell}],
        "assume": [{"names": sell, "returns_pct": 20}],
        "set_constraints": [{"max_hits": 0}],
        "saved_plans": [{}, {"action": "save"}, {"action": "compare"}, {}],
        "link_team": [{"team": ctx.entry_id}],
    }


async def every_card(toolbox):
    """Finished calls. The tools that write come last, and unlinking last of all."""
    publish_demo_sample(toolbox.ctx.now)
    arguments = examples(toolbox.ctx)
    calls = [
        await toolbox.call(tool.name, **example)
        for tool in sorted(all_tools().values(), key=lambda tool: tool.writes)
        for example in arguments.get(tool.name, [{}])
    ]
    failures = {call.name: call.error for call in calls if call.error}
    assert not failures, failures
    return calls
