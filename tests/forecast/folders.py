"""FPL's responses written out as a history folder, with none of the product's own readers."""

import csv
import gzip
import json


def write_table(folder, name, rows):
    folder.mkdir(parents=True, exist_ok=True)
    columns = list(dict.fromkeys(column for row in rows for column in row))
    with gzip.open(folder / f"{name}.csv.gz", "wt", 1, "utf-8", newline="") as out:
        writer = csv.DictWriter(out, columns)
        writer.writeheader()
        writer.writerows(rows)


def edit_table(folder, name, change):
    """`change` gives each row's replacement, or None to drop it."""
    with gzip.open(folder / f"{name}.csv.gz", "rt", encoding="utf-8", newline="") as lines:
        rows = list(csv.DictReader(lines))
    write_table(folder, name, list(filter(None, map(change, rows))))


def only(columns, rows):
    return [{column: row.get(column) for column in columns.split()} for row in rows]


def listed(bootstrap):
    """With only the columns that the folder has."""
    event = next(week["id"] for week in bootstrap["events"] if week["is_next"])
    columns = """event element code team element_type status chance_of_playing_next_round news
        news_added ep_next now_cost selected_by_percent transfers_in_event transfers_out_event form
        penalties_order direct_freekicks_order corners_and_indirect_freekicks_order"""
    return only(columns, (p | {"event": event, "element": p["id"]} for p in bootstrap["elements"]))


def write_history(history, season, get, deadlines):
    """`get` gives the pages after the last match, and `deadlines` are earlier bootstraps."""
    bootstrap, fixtures = json.loads(get("bootstrap-static/")), json.loads(get("fixtures/"))
    played = {fixture["id"] for fixture in fixtures if fixture["started"]}
    by_season = {}
    for player in bootstrap["elements"]:
        summary = json.loads(get(f"element-summary/{player['id']}/"))
        who = {"element": player["id"], "code": player["code"]}
        for row in summary["history"]:
            if row["fixture"] in played:
                by_season.setdefault(season, []).append(row | who)
        for totals in summary["history_past"][-2:]:
            # An earlier season counts only by its totals, so one row can stand for its matches.
            one_match = totals | who | {"fixture": 0, "was_home": True}
            by_season.setdefault(totals["season_name"].replace("/", "-"), []).append(one_match)
    for name in sorted(by_season)[-3:]:
        folder, current = history / name, name == season
        write_table(folder, "player_fixtures", by_season[name])
        write_table(folder, "events", only("id deadline_time", bootstrap["events"]))
        write_table(folder, "teams", only("id code name short_name", bootstrap["teams"]))
        columns = "id event kickoff_time team_h team_a team_h_score team_a_score"
        write_table(folder, "fixtures", only(columns, fixtures if current else []))
        rows = [row for page in deadlines for row in listed(json.loads(page))]
        write_table(folder, "deadlines", rows if current else [])
    return history
