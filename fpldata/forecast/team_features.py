"""What a player's team-mates and opponents mean for him. Each array has a row for each player
and coming match; a side is one club in one match.
"""

import numpy as np

from fpldata.forecast.arrays import Array, Columns, group_means, group_totals

PENALTY_TAKERS = 3


def competition_features(side: Array, position: Array, known: Columns) -> Columns:
    """The room that his team-mates' absences leave, from each one's selection features."""
    fit, claim = known["fitness"], known["claim"]
    found = {}
    groups = {"position": side * 4 + position, "line": side * 4 + position.clip(0, 2)}
    for name, group in groups.items():
        places = group_totals(known["minutes_over_6"], group)
        for measure, values in {
            "vacated": known["started_1"] * (1 - fit),
            "returning": claim * (1 - known["played_1"]),
            "newcomers": fit * known["no_matches"] * np.exp(known["price"]) / 5,
        }.items():
            found[f"{name}_{measure}"] = np.sqrt((group_totals(values, group) - values).clip(0))
        claims = group_totals(claim, group)
        found[f"{name}_room"] = (places - claims).clip(-3, 3)
        found[f"{name}_share"] = (claim * (places + 0.1) / (claims + 0.1)).clip(0, 1.5)
    return found | {"queue": place_in_queue(groups["position"], known)}


def place_in_queue(group: Array, known: Columns) -> Array:
    """His fit rivals with a better claim, less the places that their position usually gets."""
    standing = known["claim"] + 0.05 * known["fit_minutes"] + 0.01 * known["owned"]
    order = np.lexsort((-standing, group))
    before = known["fitness"][order].cumsum() - known["fitness"][order]
    ahead = np.empty(len(group))
    ahead[order] = before - before[np.searchsorted(group[order], group[order])]
    queue: Array = (ahead - group_totals(known["minutes_over_6"], group)).clip(-4, 4)
    return queue


def manager_features(side: Array, known: Columns) -> Columns:
    """How much this side rotates, and whether its last eleven was its usual one."""
    started = known["started_1"]
    return {
        "side_rotation": group_means(known["rotation"], known["role"], side),
        "side_minutes": group_means(known["minutes_when_starting"], known["role"], side),
        "side_changed": group_totals(started * (1 - known["started_2"]), side) / 4,
        "side_usual": group_means(started, known["fit_starts_over_20"] ** 2, side),
    }


def rumour_features(side: Array, known: Columns) -> Columns:
    """Fixtures move a whole club's transfers. What is left over is news about the player."""
    weight = np.exp(known["owned"] / 2) * known["role"]
    own = {
        name: known[f"transfers_{name}"] - group_means(known[f"transfers_{name}"], weight, side)
        for name in ("balance", "out_by_owners", "in_by_owners")
    }
    own["regular"] = own["balance"] * known["role"]
    own["fit_starter"] = own["out_by_owners"] * known["started_1"] * known["chance"]
    own["flagged"] = own["balance"] * (known["chance"] < 1)
    return {f"transfers_own_{name}": column for name, column in own.items()}


def strength_features(side: Array, facing: Array, known: Columns, skill: Columns) -> Columns:
    """The likely eleven on each side, which a club's results are slow to reflect."""
    share = (known["claim"] * known["minutes_when_starting"] + 1e-3).clip(0, 1)
    strength = {
        "xg": np.log(11 * group_means(skill["xg_per_90"], share, side)),
        "xgc": group_means(skill["xgc"], share, side),
        "price": 10 * group_means(known["price"], share, side),
        "missing": group_totals(known["minutes_over_6"] * (1 - known["fitness"]), side),
    }
    return {
        **{f"side_{name}": column for name, column in strength.items()},
        **{f"facing_{name}": column[facing] for name, column in strength.items()},
        "on_penalties": penalty_share(side, share, known["penalty_order"]),
    }


def penalty_share(side: Array, share: Array, order_feature: Array) -> Array:
    """The chance that nobody above him in the order is on the pitch."""
    chance, unclaimed = np.zeros(len(side)), np.ones(len(side))
    for order in range(1, PENALTY_TAKERS + 1):
        taker = np.isclose(order_feature, 1 / order**2)
        chance += taker * unclaimed
        unclaimed *= 1 - group_totals(taker * share, side).clip(0, 1)
    return chance
