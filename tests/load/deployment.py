"""The product under load: `fplchat up`, with more processes beside it on the same servers."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import psutil
import psycopg

from fplchat.local.home import Home
from tests.load.crowd import Manager, client
from tests.load.model import Model
from tests.load.site import Site, site
from tests.local.processes import Running

SIGN_IN = """
from django.test import Client
from accounts.models import User
from accounts.tokens import issue_token

for user in User.objects.bulk_create(User(email=f"m{{n}}@example.com") for n in range({count})):
    (browser := Client()).force_login(user)
    print(browser.session.session_key, issue_token(user, "benchmark"), end=" ")
"""


class Deployment:
    def __init__(self, site: Site, model: Model, accounts: int, stack: AsyncExitStack) -> None:
        self.site, self.model, self._stack = site, model, stack
        self.urls = [site.url]
        printed = site.fplchat("shell", "-v0", "-c", SIGN_IN.format(count=accounts)).split()
        self.sessions, self.tokens = printed[::2], printed[1::2]
        home = Path(site.environment["FPLCHAT_HOME"])
        self.home = Home(home / "demo" if site.environment.get("FPLCHAT_DEMO") else home)
        self.http = client()

    def start(self, *arguments: str) -> Running:
        return self._stack.enter_context(Running(*arguments, **self.site.environment))

    async def add_web_process(self) -> Running:
        web = self.start("serve", "--port=0")
        self.urls.append(await asyncio.to_thread(web.ready_at))
        return web

    def server(self, name: str) -> psutil.Process:
        return psutil.Process(int((self.home.private / f"{name}.pid").read_text()))

    def query(self, statement: str, *values: object) -> list[tuple]:
        with psycopg.connect(self.home.database_url) as database:
            return database.execute(statement, values).fetchall()

    async def call(self, number: int, tool: str, **arguments: object) -> dict:
        """A tool's result or refusal, for the manager of that number."""
        url = f"{self.urls[number % len(self.urls)]}/api/tools/{tool}"
        headers = {"Authorization": f"Bearer {self.tokens[number]}"}
        async with self.http.post(url, json=arguments, headers=headers) as reply:
            return await reply.json()

    def manager(self, number: int, urls: list[str]) -> Manager:
        """Neighbouring numbers first connect to different web processes."""
        first, session = number % len(urls), self.sessions[number % len(self.sessions)]
        return Manager(self.http, self.model, session, urls[first:] + urls[:first])

    @asynccontextmanager
    async def crowd(self, size: int, urls: list[str] | None = None) -> AsyncIterator[list[Manager]]:
        managers = [self.manager(number, urls or self.urls) for number in range(size)]
        for start in range(0, size, 100):
            await asyncio.gather(*(m.connect() for m in managers[start : start + 100]))
        try:
            yield managers
        finally:
            await asyncio.gather(*(manager.close() for manager in managers))


@asynccontextmanager
async def deployed(deltas: int, accounts: int, **settings: str) -> AsyncIterator[Deployment]:
    async with AsyncExitStack() as stack:
        model = Model(deltas)
        settings |= await stack.enter_async_context(model.serving())
        settings |= {"LOG_LEVEL": "INFO"}  # As a deployment has it.
        deployment = Deployment(stack.enter_context(site(**settings)), model, accounts, stack)
        async with deployment.http:
            yield deployment
