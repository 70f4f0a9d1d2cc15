"""The plan page. It reads through the planner's services and writes through the chat's tools."""
