"""Importing this sets Django up, for a benchmark that runs in process and needs no server."""

import os

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()
