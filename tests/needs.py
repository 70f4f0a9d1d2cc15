"""What some tests need from the machine. Without it they skip, but in CI they fail."""

import os
import shutil
from pathlib import Path
from typing import NoReturn

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")


def missing(reason: str) -> NoReturn:
    if os.getenv("CI", "").lower() in {"1", "true"}:
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason, allow_module_level=True)


def shared_path(relative: str) -> Path:
    path = SHARED / relative
    if not path.exists():
        missing(f"Needs ../shared/{relative} beside the checkout.")
    return path


def chromium_path() -> str:
    for name in (os.getenv("CHROMIUM", ""), *CHROMIUM_NAMES):
        if path := shutil.which(name):
            return path
    missing("Needs Chromium on PATH, or its path in CHROMIUM.")
