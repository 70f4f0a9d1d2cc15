from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.decorators import sync_only_middleware

Handler = Callable[[HttpRequest], HttpResponse]


@sync_only_middleware
def stay_in_one_thread(get_response: Handler) -> Handler:
    """Listed last, this makes Django run the middleware above it in its synchronous mode.

    In the other mode, each hook of each middleware is sent from the event loop to a thread and
    back, some twenty times a request. Async views still run on the event loop.
    """
    return get_response
