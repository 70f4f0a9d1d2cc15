"""Fixtures live in tests/plugins, a module per subject."""

import pkgutil

import pytest

import tests.plugins

pytest_plugins = [m.name for m in pkgutil.iter_modules(tests.plugins.__path__, "tests.plugins.")]
# Before any is imported, as they import one another.
pytest.register_assert_rewrite(*pytest_plugins)
