"""What to tell whom, an outbox, and a module for each channel. docs/alerts.md has the design."""
