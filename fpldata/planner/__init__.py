"""Transfer plans, drafts and chip timing. Start at `service.Planner`."""
