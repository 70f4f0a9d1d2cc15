"""OAuth for /mcp, on the MCP SDK's handlers. Like the SDK, it is imported on first use."""
