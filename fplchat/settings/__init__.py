"""Settings, a module per subject. docs/settings.md lists what the environment can change."""

from fplchat.settings.assistant import *
from fplchat.settings.django import *
from fplchat.settings.logging import *
from fplchat.settings.machine import *
from fplchat.settings.sign_in import *
from fplchat.settings.tasks import *
