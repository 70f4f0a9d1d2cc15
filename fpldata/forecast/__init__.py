"""Expected points: from a snapshot to features, through two small networks, to projections."""
