"""What the best managers own, from one shared sample of the overall league each gameweek."""

from fpldata.top_managers.published import load_sample, load_tier

__all__ = ["load_sample", "load_tier"]
