"""The chat in a browser: pages, views and the socket. HTML, and nothing else."""
