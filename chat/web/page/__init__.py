"""What the page shows, as HTML. A socket and a reload draw through the same functions."""
