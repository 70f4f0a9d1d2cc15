import pytest
from websockets.asyncio.client import connect

from tests.page.sockets import PageSocket
from tests.plugins.browser import session_of


@pytest.fixture
def signed_in(client, alice, demo):
    """Django's test client, as Alice."""
    client.force_login(alice)
    return client


@pytest.fixture
async def socket_of(site, demo, settings):
    """`await socket_of(user)` is a real socket, opened as our page opens it."""
    opened = []

    async def open_socket(user=None, origin=site, path="/ws/chat/"):
        session = await session_of(user) if user else ""
        cookie = {"Cookie": f"{settings.SESSION_COOKIE_NAME}={session}"}
        url = site.replace("http", "ws") + path
        opened.append(await connect(url, origin=origin, additional_headers=cookie, proxy=None))
        return PageSocket(opened[-1], session)

    yield open_socket
    for connection in opened:
        await connection.close()
