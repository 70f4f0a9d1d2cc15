"""Tonight's price changes, if they would break the planned move or cut a selling price."""

from collections.abc import Collection, Iterator
from datetime import datetime
from typing import NamedTuple

from accounts.alerts.messages.recipient import AlertText, Recipient
from fpldata.game import Player
from fpldata.rules.money import pounds, selling_price
from fpldata.rules.transfers import apply_transfers, selling_prices, squad_players
from fpldata.stats.prices import price_outlook


class PlannedMove(NamedTuple):
    plan: str  # As a sentence's subject.
    sold_ids: Collection[int]
    bought_ids: Collection[int]


def write_price_warning(recipient: Recipient, change_at: datetime) -> AlertText | None:
    snapshot, when = recipient.snapshot, recipient.format_time(change_at)
    cuts = dict(find_selling_cuts(recipient))
    lines = [
        f"{player.name} is due to fall, and would sell for {pounds(tenths)}."
        for player, tenths in cuts.items()
    ]
    is_in_time = change_at < snapshot.gameweeks[recipient.squad.gameweek].deadline
    moves = list(list_planned_moves(recipient)) if is_in_time else []
    for move in moves:
        if short := find_shortfall(recipient, move.sold_ids, move.bought_ids):
            targets = [snapshot.players[id_] for id_ in move.bought_ids]
            rising = [player for player in targets if predict_change(recipient, player) > 0]
            falling = [player for player in cuts if player.id in move.sold_ids]
            causes = (
                describe_due(recipient, rising, "rise"),
                describe_due(recipient, falling, "fall"),
            )
            title = f"{' and '.join(filter(None, causes))}, leaving you {pounds(short)} short"
            buys = f"{move.plan} buys {recipient.join_names(targets)}."
            advice = f"Move before {when}, or plan again tomorrow."
            return AlertText(title, "\n".join([buys, *lines]), advice, True, (*rising, *cuts))
    if not cuts:
        return None
    selling = [player for player in cuts if any(player.id in move.sold_ids for move in moves)]
    advice = (
        f"You plan to sell {recipient.join_names(selling)}: doing so before {when} keeps the money."
        if selling
        else f"That matters only if you mean to sell. Prices change {when}."
    )
    title = describe_due(recipient, cuts, "fall")
    return AlertText(title, "\n".join(lines), advice, players=tuple(cuts))


def list_planned_moves(recipient: Recipient) -> Iterator[PlannedMove]:
    """What each plan has still to do for the coming deadline."""
    owned, gameweek = recipient.state.owned_ids, recipient.squad.gameweek
    for saved in recipient.state.saved_plans.values():
        for week in (week for week in saved.record.weeks if week.gameweek == gameweek):
            yield PlannedMove(
                f"Plan {saved.name}", owned - {*week.squad_ids}, {*week.squad_ids} - owned
            )
    if plan := recipient.plan:
        yield PlannedMove("Your plan", plan.swaps.keys(), plan.swaps.values())


def describe_due(recipient: Recipient, players: Collection[Player], change: str) -> str:
    verb = "is" if len(players) == 1 else "are"
    return f"{recipient.join_names(players)} {verb} due to {change}" if players else ""


def predict_change(recipient: Recipient, player: Player) -> int:
    return price_outlook(recipient.snapshot, player, recipient.state.now).change_tonight_tenths


def predict_price(recipient: Recipient, player: Player) -> int:
    """Tomorrow's: to sell him if he is owned, or else to buy him."""
    tenths = player.price_tenths + predict_change(recipient, player)
    paid = recipient.squad.purchase_tenths.get(player.id)
    return selling_price(recipient.snapshot.rules, paid, tenths) if paid else tenths


def find_selling_cuts(recipient: Recipient) -> Iterator[tuple[Player, int]]:
    """A fall costs nothing when it only takes back the part of a rise that FPL would keep."""
    snapshot, squad = recipient.snapshot, recipient.squad
    today = selling_prices(snapshot.rules, snapshot.players, squad)
    for player in squad_players(snapshot.players, squad):
        if (tomorrow := predict_price(recipient, player)) < today[player.id]:
            yield player, tomorrow


def find_shortfall(recipient: Recipient, sold: Collection[int], bought: Collection[int]) -> int:
    """What a move that can be paid for today would lack tomorrow."""
    snapshot = recipient.snapshot
    tomorrow = {id_: predict_price(recipient, snapshot.players[id_]) for id_ in (*sold, *bought)}
    now, then = (
        apply_transfers(snapshot.rules, snapshot.players, recipient.squad, sold, bought, prices)
        for prices in ({}, tomorrow)
    )
    return max(0, -then.bank_tenths) if now.bank_tenths >= 0 else 0
