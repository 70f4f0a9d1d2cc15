"""A fictional season, served in the FPL API's shapes.

Its whole course follows from fixed seeds and is worked out on demand. The game's clock decides
only how much of it has happened.
"""

from fpldata.demo.calendar import BEFORE_DEADLINE, IN_PLAY

DEMO_NOW = BEFORE_DEADLINE
LIVE_DEMO_NOW = IN_PLAY
