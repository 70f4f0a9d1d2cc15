from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port


def connection(request: HttpRequest) -> dict[str, bool]:
    """Whether this page crosses a network in the clear."""
    host, _port = split_domain_port(request.headers.get("Host", ""))
    is_remote = settings.SERVES_OTHER_MACHINES and host not in settings.LOOPBACK_HOSTS
    return {"is_unencrypted": is_remote and not settings.HTTPS}
