"""A question of each kind, in Chromium, on real data. The right facts come from FPL's own pages.

The scripted model makes the calls that the look-ahead does not.
"""

import json
import re
from dataclasses import dataclass

import pytest
from playwright.async_api import expect

from tests.plugins.browser import last_turn, send
from tests.plugins.forecast import projected
from tests.plugins.recordings import MAIN, recorded_page

DEFENDER, MIDFIELDER = 2, 3


@dataclass
class Fpl:
    players: list
    clubs: dict
    fixtures: list

    def player(self, name):
        return next(player for player in self.players if player["web_name"] == name)

    def matches_of(self, club):
        """Each as its gameweek, "OPP H" or "OPP A", and goals for and against."""
        for match in sorted(self.fixtures, key=lambda match: match["kickoff_time"] or "z"):
            for ours, theirs in ("ha", "ah"):
                if self.clubs[match[f"team_{ours}"]] == club and match["event"]:
                    versus = f"{self.clubs[match[f'team_{theirs}']]} {ours.upper()}"
                    scores = match[f"team_{ours}_score"], match[f"team_{theirs}_score"]
                    yield match["event"], versus, *scores

    def coming(self, club):
        return [versus for _, versus, scored, _ in self.matches_of(club) if scored is None]

    def record_of(self, club):
        margins = [us - them for *_, us, them in self.matches_of(club) if us is not None]
        won, drawn = sum(margin > 0 for margin in margins), margins.count(0)
        return f"Won {won}, drawn {drawn}, lost {len(margins) - won - drawn}"


def price(player):
    return f"£{player['now_cost'] / 10}m"


@pytest.fixture(scope="module")
def fpl():
    bootstrap = json.loads(recorded_page(MAIN, "bootstrap-static"))
    clubs = {club["id"]: club["short_name"] for club in bootstrap["teams"]}
    return Fpl(bootstrap["elements"], clubs, json.loads(recorded_page(MAIN, "fixtures")))


@pytest.fixture
async def cards_for(browser_of, alice, claude, publish, settings):
    """`await cards_for(question, *calls)` is its turn's cards, once the answer is written."""
    snapshot, settings.FPL_NOW = projected()
    publish(snapshot)
    page = await browser_of(alice)
    await page.goto("/")

    async def ask(question, *calls):
        before = len(claude.requests)
        if calls:
            claude.will(calls=calls)
        claude.will_say("The verdict.")
        await send(page, question)
        await expect(last_turn(page).locator(".question")).to_have_text(question)
        await expect(last_turn(page).locator(".answer")).to_have_text("The verdict.")
        assert len(claude.requests) - before == (2 if calls else 1)
        return last_turn(page).locator(".cards")

    return ask


async def assert_shown(cards, *facts):
    text = " ".join((await cards.inner_text()).split())
    for fact in facts:
        assert re.search(rf"(?<![\d.]){re.escape(str(fact))}(?![\d.])", text), (fact, text)


async def test_questions_about_clubs(cards_for, fpl):
    cards = await cards_for("How has Arsenal's season gone so far?")
    await assert_shown(cards, "Arsenal", fpl.record_of("ARS"))

    cards = await cards_for("What are Liverpool's next five matches?")
    await assert_shown(cards, "Liverpool", *fpl.coming("LIV")[:5])

    cards = await cards_for("/team_briefing Tottenham")
    await assert_shown(cards, fpl.record_of("TOT"), *fpl.coming("TOT")[:3])


async def test_questions_about_players(cards_for, fpl):
    haaland, saka, isak = map(fpl.player, ("Haaland", "Saka", "Isak"))

    cards = await cards_for("Compare Haaland and Saka")
    await assert_shown(cards, f"Price {price(haaland)} {price(saka)}")
    await assert_shown(cards, f"Goals {haaland['goals_scored']} (best) {saka['goals_scored']}")

    salah = fpl.player("M.Salah")
    cards = await cards_for("Is Salah worth his price?")
    await assert_shown(cards, price(salah), salah["total_points"], salah["minutes"])

    thiago = fpl.player("Thiago")
    cards = await cards_for("Who is Thiago?")
    await assert_shown(cards, "Brentford", "FWD", f"{thiago['selected_by_percent']}% owned")

    cards = await cards_for("Should I captain Semenyo?")
    await assert_shown(cards, "Semenyo", fpl.coming(fpl.clubs[fpl.player("Semenyo")["team"]])[0])

    cards = await cards_for("/transfer_debate Haaland Isak")
    await assert_shown(cards, f"Price {price(haaland)} {price(isak)}")


async def listed_in(cards, fpl):
    rows = cards.locator(".card:visible").last.locator("tbody th")
    texts = await rows.all_inner_texts()
    return [
        next(
            player
            for player in fpl.players
            if re.match(rf"{re.escape(player['web_name'])}\s", text)
            and fpl.clubs[player["team"]] in text
        )
        for text in texts
    ]


async def test_questions_that_rank(cards_for, fpl):
    by_form = {"sort": "form", "position": "MID", "limit": 10}
    cards = await cards_for("Which ten midfielders are in form?", ("rank_players", by_form))
    forms = [float(p["form"]) for p in fpl.players if p["element_type"] == MIDFIELDER]
    assert [float(p["form"]) for p in await listed_in(cards, fpl)] == sorted(forms)[::-1][:10]

    cheap = {"sort": "expected_clean_sheets", "position": "DEF", "max_price": 4.5}
    cards = await cards_for("Cheap defenders likely to keep clean sheets?", ("rank_players", cheap))
    listed = await listed_in(cards, fpl)
    assert {(p["element_type"], p["now_cost"] <= 45) for p in listed} == {(DEFENDER, True)}
