"""The season as the FPL API would show it at a moment. Only the fields that we read are there."""
