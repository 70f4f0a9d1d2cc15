"""The deadline card in three lines: the move, the armbands, and what could go wrong."""

from collections.abc import Iterator

from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list

from accounts.alerts.messages.plans import PlanOutline, describe_planned_move
from accounts.alerts.messages.recipient import AlertText, Recipient
from accounts.team.plan_checks import describe_followed_plan, join_names
from fpldata.advice.risks import find_expiring_chips
from fpldata.advice.selection import LineupChoice, pick_lineup
from fpldata.game import Player
from fpldata.planner.deadline import DeadlineAdvice
from fpldata.rules.chips import CHIP_NAMES
from fpldata.rules.money import pounds
from fpldata.rules.transfers import squad_players
from fpldata.stats.flags import flag_label, flag_of


def write_reminder(recipient: Recipient, planned: DeadlineAdvice | None = None) -> AlertText:
    """Without a plan it is for the squad as it stands."""
    snapshot, squad, state = recipient.snapshot, recipient.squad, recipient.state
    deadline = recipient.format_time(snapshot.gameweeks[squad.gameweek].deadline)
    title = f"GW{squad.gameweek} deadline: {deadline}"
    if not state.owned_ids:
        return AlertText(title, "Link your team, or type your squad, for your move and captain.")
    if planned:
        move = f"Your plan {describe_planned_move(snapshot, PlanOutline.of(snapshot, planned))}."
        armbands = describe_armbands(planned.lineup)
    else:
        count = squad.free_transfers
        free = (
            "Unlimited transfers" if squad.unlimited else f"{count} free transfer{pluralize(count)}"
        )
        move = f"{free}, {pounds(squad.bank_tenths)} in the bank. Open this for your move."
        is_forecast = squad.gameweek in state.forecast.gameweeks
        choice = (
            pick_lineup(state.forecast, state.own.team, squad.gameweek) if is_forecast else None
        )
        armbands = f"With no move: {describe_armbands(choice)}" if choice else ""
    risks = list(describe_risks(recipient))
    lines = [move, armbands, " ".join(words for words, _ in risks) or "Nobody is flagged."]
    return AlertText(title, "\n".join(filter(None, lines)), urgent=any(u for _, u in risks))


def describe_armbands(choice: LineupChoice) -> str:
    players, lineup = choice.optimizer.snapshot.players, choice.lineup
    armbands = (("Captain", lineup.captain_id), ("vice", lineup.vice_id))
    text = ", ".join(f"{word} {players[id_].name}" for word, id_ in armbands if id_)
    promoted = join_names(choice.optimizer.snapshot, choice.promoted_ids)
    return " ".join(f"{part}." for part in (text, promoted and f"Start {promoted}") if part)


def describe_risks(recipient: Recipient) -> Iterator[tuple[str, bool]]:
    """Each in words, and whether it is urgent."""
    snapshot, team = recipient.snapshot, recipient.state.own.team
    squad, players = team.squad, squad_players(snapshot.players, team.squad)

    def starts(player: Player) -> bool:
        return team.lineup is None or player.id in team.lineup.starters

    if flags := {player: flag for player in players if (flag := flag_of(player))}:
        names = ", ".join(f"{player.name} ({flag_label(player)})" for player in flags)
        yield f"Flagged: {names}.", any(flag.out and starts(p) for p, flag in flags.items())
    idle = [p for p in players if not snapshot.club_fixtures_in(p.club_id, squad.gameweek)]
    if idle := list(filter(starts, idle)):
        yield f"No match: {recipient.join_names(idle)}.", True
    for warning in describe_followed_plan(recipient.state)[:1]:
        yield warning, False
    if team.picks_gameweek and (ending := find_expiring_chips(snapshot.rules, squad)):
        last = ending[0].last_gameweek
        chips = get_text_list([CHIP_NAMES[window.chip] for window in ending], "and")
        # One chip a gameweek: with as many chips as weeks, one is lost unless it is played now.
        yield f"{chips}: lost after GW{last}.", len(ending) > last - squad.gameweek
