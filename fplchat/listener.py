"""The socket that the web process accepts connections on."""

import errno
import ipaddress
import socket
from argparse import ArgumentParser

from django.conf import settings
from django.core.management import CommandError

from fplchat.local.network import list_lan_addresses

# Everyone arrives in the same minute. Twisted's own queue holds 50.
BACKLOG = 2048
EVERY_INTERFACE = "0.0.0.0"


def add_address_arguments(parser: ArgumentParser) -> None:
    host = EVERY_INTERFACE if settings.LAN else "127.0.0.1"
    parser.add_argument("--host", default=host, help="Default: 127.0.0.1, or any with --lan.")
    parser.add_argument("--port", type=int, default=settings.PORT, help="Default: PORT, or 8000.")


def get_local_address(listener: socket.socket) -> tuple[str, int]:
    """Where this machine reaches it."""
    host, port = listener.getsockname()[:2]
    return {EVERY_INTERFACE: "127.0.0.1", "::": "::1"}.get(host, host), port


def url_of(listener: socket.socket) -> str:
    host, port = get_local_address(listener)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def find_site_url(listener: socket.socket) -> str:
    """Where its users reach it."""
    host, port = listener.getsockname()[:2]
    if settings.FPLCHAT_URL or not settings.LAN:
        return settings.FPLCHAT_URL or url_of(listener)
    addresses = list_lan_addresses()
    if not addresses:
        raise CommandError("This machine is on no private network. Join the Wi-Fi, and try again.")
    if host not in (EVERY_INTERFACE, *addresses):
        raise CommandError(f"With --lan, --host must be one of {', '.join(addresses)}.")
    return f"http://{addresses[0] if host == EVERY_INTERFACE else host}:{port}"


def listen(host: str, port: int) -> socket.socket:
    require_public_url(host)
    if port not in range(65536):
        raise CommandError(f"{port} is not a port. Choose one up to 65535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is already in use. Stop what is using it, or choose another "
                "with --port or PORT."
            ) from error
        raise CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}") from error
    # Connections inherit this. Without it a small frame can wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.setblocking(False)
    return listener


def require_public_url(host: str) -> None:
    if not settings.SERVES_OTHER_MACHINES and not is_loopback(host):
        raise CommandError(
            "To serve other machines, use --lan or set FPLCHAT_URL. Otherwise anyone who reached "
            "the port could sign up unverified and spend your model budget."
        )


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
