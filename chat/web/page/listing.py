"""The list of a user's chats, a page at a time."""

from dataclasses import dataclass
from datetime import datetime

from accounts.models import User
from chat.models import Conversation

CHATS_PER_PAGE = 20


@dataclass(frozen=True)
class Listing:
    conversations: list[Conversation]
    more_before: datetime | None


def load_listing(user: User, before: datetime | None = None) -> Listing:
    mine = Conversation.objects.owned_by(user)
    found = list((mine.filter(updated_at__lt=before) if before else mine)[: CHATS_PER_PAGE + 1])
    page = found[:CHATS_PER_PAGE]
    return Listing(page, page[-1].updated_at if len(found) > CHATS_PER_PAGE else None)
