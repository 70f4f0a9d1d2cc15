"""FPL is asked no faster than the site's rate, and never twice for one copy from its CDN."""

import time
from datetime import timedelta

import pytest
from django.utils import timezone

from fpldata.api.client import download, fetch
from fpldata.api.errors import FplBusy
from fpldata.api.pacing import Lane, take_token
from fpldata.connections import sync_redis
from fpldata.store import load_snapshot


def tokens_taken(lane):
    return sum(take_token(lane) == 0 for _ in range(30))


def test_each_lane_has_its_share_of_the_sites_rate(settings):
    settings.SITE_FPL_REQUESTS_PER_MINUTE = 18  # A token every 6.7 s in each bucket.

    assert [tokens_taken(lane) for lane in (Lane.BACKGROUND, Lane.USER)] == [2, 2]
    assert tokens_taken(Lane.REFRESH) >= 8
    assert 0 < take_token(Lane.USER) < take_token(Lane.BACKGROUND)


async def test_past_the_rate_users_are_refused_and_the_refresh_is_not(replay, settings):
    server = replay()
    settings.SITE_FPL_REQUESTS_PER_MINUTE = 4
    await fetch("entry/1001/")

    with pytest.raises(FplBusy, match="as often as it may"):
        await fetch("entry/1002/")

    download("fixtures/", Lane.REFRESH, give_up_at=time.monotonic())
    assert set(server.requests) == {"entry/1001", "fixtures"}


def behind_a_cdn(server, headers_by_page):
    class Handler(server.RequestHandlerClass):
        def end_headers(self):
            page = self.path.removeprefix("/api/").rstrip("/")
            for name, value in headers_by_page.get(page, {}).items():
                self.send_header(name, value)
            super().end_headers()

    server.RequestHandlerClass = Handler


@pytest.mark.parametrize("page", ["bootstrap-static", "fixtures", "event/1/live"])
def test_a_copys_age_counts_and_it_is_not_asked_for_again_until_it_expires(fpl, page):
    behind_a_cdn(fpl.server, {page: {"Age": "235"}})
    fpl.refresh()
    first = load_snapshot().season.fetched_at
    assert timezone.now() - first >= timedelta(seconds=235)

    assert fpl.refresh().status == "done"

    assert fpl.requested == {"bootstrap-static", "fixtures", "event/1/live"} - {page}
    assert load_snapshot().season.fetched_at == first
    assert 0 < sync_redis().ttl(f"fpl:copy:{page}/") <= 65
    fpl.refresh(insist=True)
    assert page in fpl.requested


@pytest.mark.parametrize(
    ("headers", "lifetime"),
    [({"Age": "20", "Cache-Control": "public, max-age=60"}, 60), ({"Age": "soon"}, None)],
)
async def test_a_copy_lasts_as_long_as_the_cdn_says(replay, headers, lifetime):
    behind_a_cdn(replay(), {"fixtures": headers})

    reply = await fetch("fixtures/")

    assert reply.expires_at == (reply.made_at + lifetime if lifetime else 0)
