"""Plans, drafts, the worth of an idea and the timing of a chip: the tools that need the solver."""
