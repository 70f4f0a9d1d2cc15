"""Makes the account's forms idempotent, allauth's among them.

On a double tap the browser drops the first response, with its cookies, and shows the second. So
the second request waits for the first, and is given the same redirect without being run again.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from weakref import WeakKeyDictionary

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin
from redis import RedisError
from redis.lock import Lock

from fpldata.connections import sync_redis

PATHS = ("/account/", "/accounts/")
REPLAY_SECONDS = 30  # Also the longest that one form holds up the next.


@dataclass(frozen=True)
class Submission:
    browser: str
    digest: str
    lock: Lock


class ReplayFormMiddleware(MiddlewareMixin):
    """It goes before the session and CSRF middleware, whose cookies are part of the response."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        super().__init__(get_response)
        self.running: WeakKeyDictionary[HttpRequest, Submission] = WeakKeyDictionary()

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        csrf_cookie = request.COOKIES.get(settings.CSRF_COOKIE_NAME)
        if request.method != "POST" or not request.path.startswith(PATHS) or not csrf_cookie:
            return None
        # The fields include a CSRF token, which differs each time that the form is drawn.
        digest = hash_text(json.dumps([request.path, list(request.POST.lists())]))
        browser = browser_key(csrf_cookie)
        lock = sync_redis().lock(f"{browser}:lock", REPLAY_SECONDS, sleep=0.02, thread_local=False)
        # Without Redis a form still works, though not twice.
        with suppress(RedisError):
            lock.acquire(blocking_timeout=REPLAY_SECONDS)
            last: tuple[str, HttpResponse] | None = cache.get(browser)
            if last and last[0] == digest:
                lock.release()
                return last[1]
            self.running[request] = Submission(browser, digest, lock)
        return None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if submission := self.running.pop(request, None):
            with suppress(RedisError):
                remember(submission, response)
                submission.lock.release()
        return response


def remember(submission: Submission, response: HttpResponse) -> None:
    """Only a redirect is kept: a page is a refusal, which may be tried again, or holds a secret."""
    if response.status_code != HTTPStatus.FOUND:
        cache.delete(submission.browser)
        return
    # Signing in changes the CSRF cookie, and a second tap may come with either.
    renewed = response.cookies.get(settings.CSRF_COOKIE_NAME)
    browsers = [submission.browser, *([browser_key(renewed.value)] if renewed else [])]
    cache.set_many(dict.fromkeys(browsers, (submission.digest, response)), REPLAY_SECONDS)


def browser_key(csrf_cookie: str) -> str:
    return f"form:{hash_text(csrf_cookie)}"


def hash_text(text: str) -> str:
    return salted_hmac(__name__, text, algorithm="sha256").hexdigest()
