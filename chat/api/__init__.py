"""The APIs for programs: JSON, AG-UI and MCP. Each is thin over `chat.runs` and `chat.tools`."""
