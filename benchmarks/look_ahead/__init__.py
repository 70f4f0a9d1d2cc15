"""Whether the first request to the model holds what a question needs."""
