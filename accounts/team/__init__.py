"""A user's own team: the one that they linked, and what they have told us since its deadline."""
