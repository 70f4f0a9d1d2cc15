"""A class name means one thing in the whole project."""

import ast
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
NAMED_BY_DJANGO = {"Command", "Migration"}


def test_no_class_name_is_defined_twice():
    packages = (ROOT / name for name in ("fplchat", "chat", "accounts", "fpldata"))
    modules = [ast.parse(file.read_text()) for each in packages for file in each.rglob("*.py")]
    counts = Counter(n.name for module in modules for n in module.body if type(n) is ast.ClassDef)
    assert counts["Snapshot"] == 1
    assert {name for name, count in counts.items() if count > 1} == NAMED_BY_DJANGO
