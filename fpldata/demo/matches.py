"""A match is played shot by shot, so that its figures agree with each other at any minute."""

from collections.abc import Iterator
from functools import cache
from random import Random
from typing import NamedTuple

from fpldata.demo.absences import chance_of_playing, sent_off
from fpldata.demo.calendar import Tie
from fpldata.demo.generated_players import ROLES, Footballer, club_squad, penalty_takers, strength
from fpldata.game import Position

FULL_TIME = 90
SHOTS = 11  # By an average side in an average match.
HOME_ADVANTAGE = 1.1
PENALTY_XG = 0.78


class Appearance(NamedTuple):
    """A player's time on the pitch: after minute `on`, up to and including `off`."""

    on: int
    off: int


class Incident(NamedTuple):
    minute: int
    player: Footballer
    stat: str
    amount: float = 1


class MatchSide(NamedTuple):
    squad: list[Footballer]
    spells: dict[Footballer, Appearance]

    def on_pitch(self, minute: int) -> list[Footballer]:
        return [each for each, spell in self.spells.items() if spell.on < minute <= spell.off]


class Script(NamedTuple):
    home: MatchSide
    away: MatchSide
    incidents: list[Incident]


@cache
def script(tie: Tie) -> Script:
    dice = Random(f"match {tie.id}")
    home, away = (pick_side(dice, tie, club_id) for club_id in (tie.home_id, tie.away_id))
    edge = HOME_ADVANTAGE * (strength(tie.home_id) / strength(tie.away_id)) ** 0.75
    incidents: list[Incident] = []
    for side, other, shots in ((home, away, SHOTS * edge), (away, home, SHOTS / edge)):
        incidents += toil(dice, tie, side)
        for _ in range(max(2, round(dice.gauss(shots, 3)))):
            incidents += shot(dice, side, other)
    return Script(home, away, incidents)


def pick_side(dice: Random, tie: Tie, club_id: int) -> MatchSide:
    squad = club_squad(club_id, tie.kickoff)
    fit = [each for each in squad if dice.random() < chance_of_playing(each, tie.kickoff)]
    spells = {}
    for position, role in ROLES.items():
        rotation = 0.25 if position == Position.GKP else 0.8
        rivals = [each for each in fit if each.position == position]
        rivals.sort(key=lambda p: p.depth + dice.gauss(0, rotation) - 0.15 * p.threat**2)
        starters, reserves = rivals[: role.starters], rivals[role.starters :]
        for starter in starters:
            off = dice.randint(56, 88)
            if sent_off(starter, tie.gameweek):
                spells[starter] = Appearance(0, off)
            elif reserves and dice.random() < tiring(starter):
                spells |= {starter: Appearance(0, off), reserves.pop(0): Appearance(off, FULL_TIME)}
            else:
                spells[starter] = Appearance(0, FULL_TIME)
    return MatchSide(squad, spells)


def tiring(footballer: Footballer) -> float:
    return {Position.GKP: 0, Position.DEF: 0.15}.get(footballer.position, 0.4)


def toil(dice: Random, tie: Tie, side: MatchSide) -> Iterator[Incident]:
    """Defensive actions and cards."""
    for player, (on, off) in side.spells.items():
        usual = player.actions * (off - on) / FULL_TIME
        for _ in range(round(dice.gauss(usual, usual**0.5))):
            yield Incident(off - int(dice.random() * (off - on)), player, "defensive_actions")
        if sent_off(player, tie.gameweek):
            yield Incident(off, player, "red_cards")
        elif dice.random() < usual / 50:
            yield Incident(dice.randint(on + 1, off), player, "yellow_cards")


def shot(dice: Random, side: MatchSide, other: MatchSide) -> Iterator[Incident]:
    minute = dice.randint(1, FULL_TIME)
    attackers, defenders = side.on_pitch(minute), other.on_pitch(minute)
    penalty = dice.random() < 0.01
    xg = PENALTY_XG if penalty else round(0.02 + 0.55 * dice.random() ** 5, 2)
    [shooter] = dice.choices(attackers, [each.threat for each in attackers])
    shooter = penalty_takers(attackers)[0] if penalty else shooter
    [creator] = dice.choices(attackers, [p.creativity * (p is not shooter) for p in attackers])
    scored, saved, assisted = dice.random() < xg, dice.random() < 0.27, dice.random() < 0.88
    happened = [(shooter, "xg", xg), *((each, "xgc", xg) for each in defenders)]
    if assisted and not penalty:
        happened += [(creator, "xa", xg * 0.75), (creator, "assists", scored)]
    if scored:
        own_goal = not penalty and dice.random() < 0.03
        happened.append((defenders[1], "own_goals", 1) if own_goal else (shooter, "goals", 1))
        happened += [(each, "goals_conceded", 1) for each in defenders]
    else:
        happened += [(defenders[0], "saves", saved or penalty)]
        happened += [(shooter, "penalties_missed", penalty)]
        happened += [(defenders[0], "penalties_saved", penalty)]
    return (Incident(minute, *each) for each in happened if each[2])
