import asyncio
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from chat.api.mcp_bridge import run_bridge
from fplchat.settings.environment import text


class Command(BaseCommand):
    help = "Pass MCP on standard input and output to a running site, with FPLCHAT_TOKEN."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--url", default=settings.SITE_URL, help="Default: %(default)s.")

    def handle(self, *, url: str, **_: Any) -> None:
        token = text("FPLCHAT_TOKEN")
        if not (token and token.isascii() and token.isprintable()):
            raise CommandError("Set FPLCHAT_TOKEN to a token from the account page.")
        if not url.startswith(("http://", "https://")):
            raise CommandError("--url must be the site's address, such as http://localhost:8000.")
        asyncio.run(run_bridge(f"{url.rstrip('/').removesuffix('/mcp')}/mcp", token))
