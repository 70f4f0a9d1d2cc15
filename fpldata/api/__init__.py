"""The FPL API. Its field names stop here."""
