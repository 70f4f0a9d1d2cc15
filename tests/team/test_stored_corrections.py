"""Corrections that the first release stored under their class names."""

from importlib import import_module
from uuid import uuid4

import pytest
from django.apps import apps

from accounts.models import Correction
from accounts.team import assumptions, corrections
from accounts.team.store import withdraw_turn

convert = import_module("accounts.migrations.0003_correction_tags").convert
add_gameweeks = import_module("accounts.migrations.0007_minutes_by_gameweek").convert

SQUAD = {"gameweek": 3, "purchase_tenths": {"1": 45}, "bank_tenths": 5, "banked_transfers": 1}
STORED = {
    corrections.TeamLink: ("Link", {"name": "Test Team"}),
    assumptions.MinutesAssumption: ("Minutes 7", {"player_id": 7, "minutes": 15}),
    corrections.TransferMade: (
        "Transfer 7",
        {
            "type": "TransferMade",
            "sold_id": 7,
            "sold_tenths": 5,
            "bought_id": 8,
            "bought_tenths": 6,
        },
    ),
    corrections.TypedSquad: (
        "TypedSquad",
        {"squad": SQUAD, "lineup": None, "guessed_cost_ids": [1], "bank_guessed": True},
    ),
    corrections.PurchasePrice: ("Paid 7", {"player_id": 7, "tenths": 55}),
    corrections.ChipPlayed: ("Chip 3", {"type": "ChipPlayed", "chip": "bboost", "gameweek": 3}),
    corrections.FreeTransfersLeft: ("FreeTransfers", {"left": 2}),
    corrections.BankBalance: ("Bank", {"tenths": 7}),
}


@pytest.mark.parametrize("kind", STORED)
def test_each_kind_is_migrated_and_its_undo_can_be_withdrawn(kind, alice):
    (subject, fields), undoing = STORED[kind], uuid4()
    record = {"type": subject.split()[0]} | fields
    alice.corrections.create(
        season=2026, gameweek=3, turn_id=uuid4(), subject=subject, record=record, undone_in=undoing
    )
    convert(apps, None)
    add_gameweeks(apps, None)
    withdraw_turn(alice, undoing)
    migrated = Correction.objects.active().get()
    assert isinstance(migrated.statement, kind)
    assert migrated.subject == migrated.statement.subject
    assert (migrated.record | {"type": record["type"]}).items() >= record.items()
