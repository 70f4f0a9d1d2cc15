"""Tools about mini-leagues and the rivals in them."""
