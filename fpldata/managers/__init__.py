"""Managers' squads, points and leagues, fetched from FPL when somebody asks."""
