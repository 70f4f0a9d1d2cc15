"""Everything on one machine: the embedded Postgres and Redis, and the processes of `up`."""
