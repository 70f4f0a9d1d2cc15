"""The planner's speed and values, beside a plain full MILP."""
