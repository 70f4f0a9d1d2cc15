"""Turning what a user says of their team into statements, and refusing what cannot be so."""

from collections.abc import Mapping, Sequence

from accounts.team.corrections import (
    BankBalance,
    ChipPlayed,
    CorrectionData,
    PurchasePrice,
    SquadCorrection,
    TransferMade,
)
from accounts.team.resolve import require_players
from accounts.team.selection import as_statement, money_statements
from chat.tools.context import ToolContext
from chat.tools.registry import ToolError
from chat.tools.user_team import advising_how_to_link, selected, unplaced
from fpldata.game import Chip, Player
from fpldata.managers.squad import Team
from fpldata.rules.chips import chip_unavailable_reason
from fpldata.rules.lineups import place_on_pitch
from fpldata.rules.money import pounds
from fpldata.rules.squads import Rule, squad_violations
from fpldata.rules.transfers import selling_prices, transfer_violations
from fpldata.rules.violations import describe_transfer_violations, too_many

# How far the two prices of a transfer may have moved since it was made.
PRICE_DRIFT_TENTHS = 2


class PendingCorrections:
    """Statements that are yet to be recorded, and the team as they leave it."""

    def __init__(self, ctx: ToolContext, team: Team) -> None:
        self.ctx, self.team = ctx, team
        self.said: dict[str, CorrectionData] = {}
        self.notes: list[str] = []

    def say(self, *statements: CorrectionData) -> None:
        for statement in statements:
            self.said[statement.subject] = statement
            if isinstance(statement, SquadCorrection):
                self.team = statement.applied_to(self.team) or self.team

    def play(self, chip: Chip, gameweek: int | None) -> None:
        squad, seen = self.team.squad, self.team.picks_gameweek or 0
        gameweek = gameweek or squad.gameweek
        if gameweek > squad.gameweek:
            raise ToolError(f"No chip can be active yet for GW{gameweek}. That is a plan.")
        if gameweek <= seen:
            raise ToolError(f"FPL has published the chips up to GW{seen}, and we have them.")
        others = {week: other for week, other in squad.chips_played.items() if week != gameweek}
        if obstacle := chip_unavailable_reason(self.ctx.snapshot.rules, others, chip, gameweek):
            raise ToolError(obstacle)
        self.say(ChipPlayed(chip, gameweek))

    def type_in(self, text: str) -> None:
        snapshot, selection = self.ctx.snapshot, selected(self.ctx, text)
        self.notes += unplaced(self.ctx, selection)
        breaches = squad_violations(snapshot.rules, selection.players)
        shape = [breach for breach in breaches if breach.rule == Rule.SQUAD_SHAPE]
        # A part of a squad cannot replace a whole one: we could not tell who had left.
        whole = len(self.team.squad.purchase_tenths) == snapshot.rules.squad_size
        if wrong := [b for b in shape if b.by > 0 or whole]:
            counts = ", ".join(f"{b.position} {too_many(b.by)}" for b in wrong)
            advice = "Nothing was saved. Give the whole squad, or just the transfers made."
            raise ToolError(" ".join([*self.notes, f"That is no squad: {counts}.", advice]))
        self.say(as_statement(snapshot, self.team, selection))
        self.say(*money_statements(snapshot, selection.bank, selection.free_transfers))

    def transfer(
        self, sold: Sequence[Player], bought: Sequence[Player], prices: Mapping[int, int]
    ) -> None:
        snapshot, squad = self.ctx.snapshot, self.team.squad
        with advising_how_to_link():
            require_players(snapshot, self.team, partial=True)
        sold, bought = net(sold, bought), net(bought, sold)
        sold_ids, bought_ids = [p.id for p in sold], [p.id for p in bought]
        broken = transfer_violations(snapshot.rules, snapshot.players, squad, sold_ids, bought_ids)
        broken = [v for v in broken if v.rule not in (Rule.BUDGET, Rule.SQUAD_SHAPE)]
        problems = describe_transfer_violations(snapshot, squad, sold_ids, broken)
        if [p.position for p in sold] != [p.position for p in bought]:
            problems.append("Each player sold needs one bought in the same position.")
        if problems:
            raise ToolError(" ".join([*problems, "Nothing was saved."]))
        sells_for = selling_prices(snapshot.rules, snapshot.players, squad) | dict(prices)
        for out, new in zip(sold, bought, strict=True):
            cost = prices.get(new.id, new.price_tenths)
            self.say(TransferMade(out.id, sells_for[out.id], new.id, cost))
        if any(player.id not in prices for player in (*sold, *bought)):
            self.notes.append("Today's prices are assumed. If they differed, give the bank.")

    def paid(self, player: Player, tenths: int) -> None:
        if player.id not in self.team.squad.purchase_tenths:
            raise ToolError(f"{player.name} is not in the squad. Nothing was saved.")
        self.say(PurchasePrice(player.id, tenths))

    def balance(self, transfers: int) -> None:
        """FPL allowed the transfers, so a small overdraft means that prices have moved since."""
        short = -self.team.squad.bank_tenths
        if short > PRICE_DRIFT_TENTHS * transfers and not self.team.bank_guessed:
            raise ToolError(
                f"At today's prices that is {pounds(short)} over budget, so nothing was saved."
                " Give any other transfers made, or what is in the bank now."
            )
        if short > 0:
            self.say(BankBalance(0))


def net(players: Sequence[Player], others: Sequence[Player]) -> list[Player]:
    """In order of position, and without anyone who went out and came back."""
    return sorted((player for player in players if player not in others), key=place_on_pitch)
