"""Each change that the page can ask for: its fields, and the service that saves it."""

from typing import Any

from django import forms

from accounts.models import Correction
from accounts.team import preferences
from accounts.team.assumptions import (
    Assumption,
    MatchPlacement,
    MinutesAssumption,
    ReturnsAssumption,
)
from accounts.team.plans import PlanRecord
from accounts.team.store import withdraw_turn
from chat.tools.context import ToolContext
from chat.tools.fixture_format import MAX_GAMEWEEK, MAX_HORIZON
from chat.tools.resolve import MAX_NAME_LENGTH
from chat.web.plan.page import fetch_planner
from fpldata.connections import db_sync_to_async
from fpldata.errors import GameError
from fpldata.game import Chip, Player, Position
from fpldata.planner.request import ClubPosition, PlannedChip, PlanRequest


def gameweek_field(**options: Any) -> forms.IntegerField:
    return forms.IntegerField(min_value=1, max_value=MAX_GAMEWEEK, **options)


def choice_field(*values: str, **options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(choices=[(value, value) for value in values], **options)


def position_field() -> forms.TypedChoiceField:
    choices = [(position, position) for position in Position]
    return forms.TypedChoiceField(
        choices=choices, coerce=Position, required=False, empty_value=None
    )


class GameweekForm(forms.Form):
    gameweek = gameweek_field(required=False)


class PlayerSearchForm(forms.Form):
    q = forms.CharField(max_length=MAX_NAME_LENGTH, required=False, label="Name")
    position = position_field()
    max_price = forms.FloatField(min_value=0, max_value=100, required=False)
    replacing = forms.IntegerField(required=False)  # A player's code.


class ChangeForm(forms.Form):
    """Fields named `player` and `club` are cleaned to a player and a club's id."""

    def __init__(self, ctx: ToolContext, data: Any) -> None:
        super().__init__(data)
        self.ctx, self.state = ctx, ctx.team_state

    def clean_player(self) -> Player | None:
        return self.find_player(self.cleaned_data["player"])

    def find_player(self, code: int | None) -> Player | None:
        player: Player | None = self.ctx.snapshot.players_by_code.get(code or 0)
        if code is not None and player is None:
            raise forms.ValidationError("There is no such player this season.")
        return player

    def clean_club(self) -> int | None:
        club_id: int | None = self.cleaned_data["club"]
        if club_id is not None and club_id not in self.ctx.snapshot.clubs:
            raise forms.ValidationError("There is no such club this season.")
        return club_id

    async def save(self) -> list[Correction]:
        raise NotImplementedError


class ConstraintForm(ChangeForm):
    def build_request(self, **values: Any) -> PlanRequest:
        raise NotImplementedError

    async def save(self) -> list[Correction]:
        request = self.build_request(**self.cleaned_data)
        return await preferences.save_constraints(self.state, request, self.ctx.turn_id)


class PlayerConstraintForm(ConstraintForm):
    player = forms.IntegerField()
    rule = choice_field("keep", "ban", "buy")
    gameweek = gameweek_field(required=False)

    def build_request(self, **values: Any) -> PlanRequest:
        ids = (values["player"].id,)
        return {
            "keep": PlanRequest(keep_ids=ids),
            "ban": PlanRequest(ban_ids=ids),
            "buy": PlanRequest(buy_ids=ids, buy_by_gameweek=values["gameweek"]),
        }[values["rule"]]


class SwapForm(ConstraintForm):
    player = forms.IntegerField()
    replacing = forms.IntegerField()

    def clean_replacing(self) -> Player | None:
        return self.find_player(self.cleaned_data["replacing"])

    def build_request(self, **values: Any) -> PlanRequest:
        return PlanRequest(ban_ids=(values["replacing"].id,), buy_ids=(values["player"].id,))


class ClubBanForm(ConstraintForm):
    club = forms.IntegerField()
    position = position_field()

    def build_request(self, **values: Any) -> PlanRequest:
        if values["position"] is None:
            return PlanRequest(ban_club_ids=(values["club"],))
        group = ClubPosition(club_id=values["club"], position=values["position"])
        return PlanRequest(ban_groups=(group,))


class ChipForm(ConstraintForm):
    """With no gameweek, the chip is not to be played."""

    chip = choice_field(*Chip)
    gameweek = gameweek_field(required=False)

    def build_request(self, **values: Any) -> PlanRequest:
        chip, gameweek = Chip(values["chip"]), values["gameweek"]
        if gameweek is None:
            return PlanRequest(avoid_chips=(chip,))
        return PlanRequest(chips=(PlannedChip(chip=chip, gameweek=gameweek),))


class LimitsForm(ConstraintForm):
    horizon = forms.IntegerField(min_value=1, max_value=MAX_HORIZON, required=False)
    max_hits = forms.IntegerField(min_value=0, max_value=15, required=False)
    max_moves_this_week = forms.IntegerField(min_value=0, max_value=15, required=False)
    bank = forms.FloatField(min_value=0.1, max_value=100, required=False)
    no_chips = forms.BooleanField(required=False)

    def build_request(self, **values: Any) -> PlanRequest:
        return PlanRequest(
            horizon=values["horizon"],
            max_hits=values["max_hits"],
            max_moves_this_week=values["max_moves_this_week"],
            min_bank_tenths=round((values["bank"] or 0) * 10),
            avoid_chips=tuple(Chip) if values["no_chips"] else (),
        )


class AssumptionForm(ChangeForm):
    def build_assumption(self, **values: Any) -> Assumption:
        raise NotImplementedError

    async def save(self) -> list[Correction]:
        assumption = self.build_assumption(**self.cleaned_data)
        return await preferences.save_assumptions(self.state, [assumption], self.ctx.turn_id)


class SpanForm(AssumptionForm):
    first_gameweek = gameweek_field()
    last_gameweek = gameweek_field()

    @property
    def span(self) -> list[int]:
        """In order, whichever way round they were chosen."""
        return sorted((self.cleaned_data["first_gameweek"], self.cleaned_data["last_gameweek"]))


class MinutesForm(SpanForm):
    player = forms.IntegerField()
    minutes = forms.IntegerField(min_value=0, max_value=90)

    def build_assumption(self, **values: Any) -> Assumption:
        first, last = self.span
        return MinutesAssumption(
            player_id=values["player"].id,
            minutes=values["minutes"],
            first_gameweek=first,
            last_gameweek=last,
        )


class MatchMinutesForm(AssumptionForm):
    """For one match of a double."""

    player = forms.IntegerField()
    minutes = forms.IntegerField(min_value=0, max_value=90)
    fixture = forms.IntegerField()

    def build_assumption(self, **values: Any) -> Assumption:
        player = values["player"]
        fixtures = self.ctx.snapshot.club_fixtures(player.club_id)
        gameweek = next((f.gameweek for f in fixtures if f.id == values["fixture"]), None)
        if gameweek is None:
            raise GameError(f"That is not one of {player.name}’s scheduled matches.")
        return MinutesAssumption(
            player_id=player.id,
            minutes=values["minutes"],
            fixture_id=values["fixture"],
            first_gameweek=gameweek,
            last_gameweek=gameweek,
        )


class ReturnsForm(SpanForm):
    player = forms.IntegerField(required=False)
    club = forms.IntegerField(required=False)
    percent = forms.IntegerField(min_value=-100, max_value=100)
    part = choice_field("attack", "defence", "both", required=False)

    def build_assumption(self, **values: Any) -> Assumption:
        if not (values["player"] or values["club"]):
            raise GameError("Choose a player or a club.")
        first, last = self.span
        return ReturnsAssumption(
            player_id=values["player"] and values["player"].id,
            club_id=None if values["player"] else values["club"],
            percent=values["percent"],
            part=values["part"] or "both",
            first_gameweek=first,
            last_gameweek=last,
        )


class MatchPlacementForm(AssumptionForm):
    fixture = forms.IntegerField()
    gameweek = gameweek_field()

    def build_assumption(self, **values: Any) -> Assumption:
        return MatchPlacement(fixture_id=values["fixture"], gameweek=values["gameweek"])


class RemovalForm(ChangeForm):
    note = forms.IntegerField()

    async def save(self) -> list[Correction]:
        ids = [self.cleaned_data["note"]]
        return await preferences.remove_preferences(self.state, ids, self.ctx.turn_id)


class UndoForm(ChangeForm):
    turn = forms.UUIDField()

    async def save(self) -> list[Correction]:
        await db_sync_to_async(withdraw_turn)(self.ctx.user, self.cleaned_data["turn"])
        return []


class PlanNameForm(ChangeForm):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)


class SavePlanForm(ChangeForm):
    name = forms.CharField(max_length=MAX_NAME_LENGTH, required=False)

    async def save(self) -> list[Correction]:
        planner = await fetch_planner(self.ctx)
        best = (await planner.plan()).best
        record = PlanRecord.of(self.ctx.snapshot, planner.squad, planner.request, best)
        name = self.cleaned_data["name"] or None
        return await preferences.save_plan(self.state, name, record, self.ctx.turn_id)


class FollowPlanForm(PlanNameForm):
    async def save(self) -> list[Correction]:
        name = self.cleaned_data["name"]
        return await preferences.follow_plan(self.state, name, self.ctx.turn_id)


class UnfollowPlanForm(ChangeForm):
    async def save(self) -> list[Correction]:
        return await preferences.follow_plan(self.state, None, self.ctx.turn_id)


class DeletePlanForm(PlanNameForm):
    async def save(self) -> list[Correction]:
        name = self.cleaned_data["name"]
        return await preferences.delete_plan(self.state, name, self.ctx.turn_id)


CHANGE_FORMS: dict[str, type[ChangeForm]] = {
    "player": PlayerConstraintForm,
    "swap": SwapForm,
    "club": ClubBanForm,
    "chip": ChipForm,
    "limits": LimitsForm,
    "minutes": MinutesForm,
    "match_minutes": MatchMinutesForm,
    "returns": ReturnsForm,
    "match": MatchPlacementForm,
    "remove": RemovalForm,
    "undo": UndoForm,
    "save": SavePlanForm,
    "follow": FollowPlanForm,
    "unfollow": UnfollowPlanForm,
    "delete": DeletePlanForm,
}


class TapForm(forms.Form):
    """What comes with every change: which it is, and the page as the user saw it."""

    change = choice_field(*CHANGE_FORMS)
    key = forms.UUIDField()  # New each time that the plan is drawn.
    scale = forms.CharField(required=False)
    this_week = forms.CharField(required=False)
    points = forms.FloatField(required=False)
    chips_played = forms.CharField(required=False)
    cost = forms.FloatField(required=False)


def describe_errors(form: forms.Form) -> str:
    return " ".join(f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items())
