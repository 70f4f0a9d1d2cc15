"""All of a refresh's changes that matter to one user, as one message."""

from collections.abc import Sequence

from accounts.alerts.messages.fixtures import find_fixture_news
from accounts.alerts.messages.news import NewsItem, find_player_news, find_priced_out_plans
from accounts.alerts.messages.recipient import AlertText, Recipient
from accounts.models import AlertKind
from fpldata.models import Change

# With these, a message is well inside the 4,096 bytes that ntfy and Web Push carry.
MAX_LINES = 8
MAX_ADVICE = 3


def find_news(recipient: Recipient, changes: Sequence[Change]) -> list[NewsItem]:
    """What matters most comes first."""
    kinds = recipient.subscriber.kinds
    items: list[NewsItem] = []
    if AlertKind.NEWS in kinds:
        items += find_player_news(recipient, changes)
    if AlertKind.PRICES in kinds:
        items += find_priced_out_plans(recipient, changes)
    if AlertKind.FIXTURES in kinds:
        items += find_fixture_news(recipient, changes)
    return sorted(items, key=lambda item: (not item.urgent, not item.advice, not item.needs_plan))


def write_news(items: Sequence[NewsItem]) -> AlertText:
    first, *others = items
    lines = [item.line for item in items[:MAX_LINES]]
    if left_out := len(items[MAX_LINES:]):
        lines.append(f"And {left_out} more.")
    advice = list(dict.fromkeys(item.advice for item in items if item.advice))
    return AlertText(
        title=first.headline + (f", and {len(others)} more" if others else ""),
        body="\n".join(lines),
        advice=" ".join(advice[:MAX_ADVICE]),
        urgent=first.urgent,
        players=tuple(dict.fromkeys(item.player for item in items if item.player)),
    )
