"""Cursor reads hooks from the usual places. It is told to allow nothing, since no rule could be tried in it."""

from ustht_tui.agents.cursor import CURSOR
from ustht_tui.agents.setup import AgentSetup

SETUP = AgentSetup(CURSOR)
