"""Importing this sets Django up, for a benchmark that runs in process.

As in tests, FPL and the model are out of reach, and any server that it starts is a throwaway.
"""

import os

import django

os.environ.update(DJANGO_SETTINGS_MODULE="tests.settings", DATABASE_URL="", REDIS_URL="")
django.setup()
