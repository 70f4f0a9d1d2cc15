"""A user's side of OAuth: consent, and the grants that it makes. chat/api has the protocol."""
