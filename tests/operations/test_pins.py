"""pip and `uv tool install` read nothing but the package's metadata, so the pins must be there."""

from importlib.metadata import requires, version
from pathlib import Path

from packaging.requirements import Requirement


def test_the_package_pins_every_library_to_the_version_under_test():
    pins = [Requirement(line) for line in requires("fplchat")]
    here = [pin for pin in pins if not pin.marker or pin.marker.evaluate()]
    assert {"django", "twisted"} <= {pin.name for pin in here}  # Direct, and indirect.
    assert [str(pin.specifier) for pin in here] == [f"=={version(pin.name)}" for pin in here]


def test_the_pins_name_no_registry():
    assert "://" not in (Path(__file__).parents[2] / "requirements.txt").read_text()
