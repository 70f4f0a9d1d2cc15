"""The services that alerts go through. No user's input adds to them."""

from fplchat.settings.deployment import DEMO
from fplchat.settings.environment import read_url

# The demo's news is fictional, so it goes to no public server.
NTFY_URL = read_url("FPLCHAT_NTFY_URL", "https", "http").rstrip("/") or (
    "" if DEMO else "https://ntfy.sh"
)

# Patterns for the push services of Chrome, Firefox, Safari and Edge.
PUSH_ORIGINS = [
    r"https://(fcm|android)\.googleapis\.com",
    r"https://updates\.push\.services\.mozilla\.com",
    r"https://[a-z0-9-]+\.push\.apple\.com",
    r"https://[a-z0-9-]+\.notify\.windows\.com",
]
