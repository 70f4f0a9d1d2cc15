"""The plan page. It reads and writes through the same services as the chat's tools."""
