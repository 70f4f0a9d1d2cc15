"""Fixtures live in tests/plugins, a module per subject."""

import pkgutil

import tests.plugins

pytest_plugins = [m.name for m in pkgutil.iter_modules(tests.plugins.__path__, "tests.plugins.")]
