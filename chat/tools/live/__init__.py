"""Tools about a gameweek as it stands: a team's points and rank, and the matches."""
