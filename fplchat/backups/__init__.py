"""Backups of the database, embedded or not, in pg_dump's own format."""
