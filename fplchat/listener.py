"""The socket that the web process accepts connections on."""

import errno
import ipaddress
import socket
from argparse import ArgumentParser

from django.conf import settings
from django.core.management import CommandError

# Everyone arrives in the same minute. Twisted's own queue holds 50.
BACKLOG = 2048


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="Default: %(default)s.")
    parser.add_argument("--port", type=int, default=settings.PORT, help="Default: PORT, or 8000.")


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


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
    if not settings.FPLCHAT_URL and not is_loopback(host):
        raise CommandError(
            "To serve other machines, set FPLCHAT_URL. Without it, anyone who reached the port "
            "could sign up unverified and spend your model budget."
        )


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
