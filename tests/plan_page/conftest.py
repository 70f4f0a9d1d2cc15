import pytest
from bs4 import BeautifulSoup

from fpldata.demo.people import DEMO_ENTRY_ID
from tests.plugins.forecast import projected


@pytest.fixture
async def chat(alice, demo, publish, manager):
    """Alice's tools. She has linked the demo's team, and the demo has a forecast."""
    snapshot, now = projected("demo")
    return await manager(publish(snapshot), now, alice, DEMO_ENTRY_ID)


class PlanBrowser:
    """Sends what the page's own markup would, and keeps the last plan that it was sent."""

    def __init__(self, client):
        self.client, self.html = client, None

    async def get(self, address, **query):
        response = await self.client.get(address, query)
        assert response.status_code == 200
        return BeautifulSoup(response.text, "html.parser")

    async def open(self, address="/plan/solved/"):
        self.html = await self.get(address)
        return self

    def fields(self, change, **fields):
        seen = {each["name"]: each["value"] for each in self.html.select("#seen input")}
        return seen | {"change": change} | fields

    async def send(self, fields):
        """Returns what the page says that the change did."""
        response = await self.client.post("/plan/change/", fields)
        assert response.status_code == 200
        self.html = BeautifulSoup(response.text, "html.parser")
        return self.text(".plan-outcome > div")

    async def tap(self, change, **fields):
        return await self.send(self.fields(change, **fields))

    def texts(self, selector):
        return [" ".join(each.get_text(" ").split()) for each in self.html.select(selector)]

    def text(self, selector):
        [only] = self.texts(selector)
        return only

    @property
    def notes(self):
        return self.texts("#view .rows span")

    @property
    def squads(self):
        """By gameweek, the code of the player in each row."""
        return {
            int(week["id"][2:]): [
                int(slot["hx-get"].split("/")[3]) for slot in week.select(".slot")
            ]
            for week in self.html.select(".board-week")
        }


@pytest.fixture
async def browser(async_client, alice):
    await async_client.aforce_login(alice)
    return PlanBrowser(async_client)


@pytest.fixture
async def plan(browser, chat, solver):
    return await browser.open()


@pytest.fixture
def star(chat):
    """The dearest player whom Alice owns."""
    owned = (chat.ctx.snapshot.players[id_] for id_ in chat.ctx.owned_ids)
    return max(owned, key=lambda player: (player.price_tenths, player.id))
