"""The user's own team: linking it, its squad, corrections and checks of transfers."""
