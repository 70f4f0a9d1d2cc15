from django.conf import settings
from django.http.request import split_domain_port


def find_oauth_origin(host_header: str) -> str | None:
    """The site's address as an OAuth issuer, which must be HTTPS or loopback. Otherwise None."""
    if settings.HTTPS:
        return settings.FPLCHAT_URL
    host, port = split_domain_port(host_header)
    is_loopback = host in settings.LOOPBACK_HOSTS and int(port[:6] or 80) < 2**16
    return f"http://{host_header}" if is_loopback else None
