"""The web process on a real port: daphne, on a thread of its own, so it sees a test's settings.

It has its own event loop and so its own runs. To a test's loop, it is another process.
"""

import asyncio
import threading

import pytest

from chat.agent.claude import connections
from chat.runs.runner import drain, this_runner
from fpldata.connections import async_redis


class WebServer:
    def __init__(self):
        # Importing daphne's server installs Twisted's reactor, which few tests need.
        from daphne.server import Server, twisted_loop

        from fplchat.asgi import application

        ready = threading.Event()
        self.loop = twisted_loop
        self._daphne = Server(
            application,
            ["tcp:port=0:interface=127.0.0.1"],
            signal_handlers=False,
            ready_callable=ready.set,
        )
        self._thread = threading.Thread(target=self._daphne.run, daemon=True)
        self._thread.start()
        assert ready.wait(30)
        self.url = "http://{}:{}".format(*self._daphne.listening_addresses[0])

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result(30)

    async def settle(self):
        """End its runs and let its requests finish, before the database is emptied under them."""
        for run_id in this_runner().executions:
            this_runner().stop(run_id)
        tasks = [execution.task for execution in this_runner().executions.values()]
        tasks += filter(
            None, (c.get("application_instance") for c in self._daphne.connections.values())
        )
        if tasks:
            await asyncio.wait(tasks, timeout=5)

    def close(self):
        async def release():
            await drain()
            await connections().aclose()
            await async_redis().aclose()

        self.run(release())
        self.loop.call_soon_threadsafe(self._daphne.stop)
        self._thread.join(30)
        self.loop.close()


@pytest.fixture(scope="session")
def web_server(servers):
    server = WebServer()
    yield server
    server.close()


@pytest.fixture
def site(web_server, transactional_db):
    """The server's base URL."""
    yield web_server.url
    web_server.run(web_server.settle())
