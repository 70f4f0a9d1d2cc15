"""How clubs and players have been doing, worked out from results and match rows."""
