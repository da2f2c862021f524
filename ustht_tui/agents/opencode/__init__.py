"""OpenCode. ustht knows what it loads and recognises its commands, but installs nothing for it."""

import os

from ustht_tui.agents.adapter import AGENTS_FILE, Agent, Signs
from ustht_tui.agents.fields import path_in_variable


class OpenCode(Agent):
    name = "opencode"
    title = "OpenCode"
    folder = ".opencode"
    signs = Signs("OPENCODE")
    user_files = (AGENTS_FILE,)
    from_docs = True
    skills_folder = ".opencode/skills"

    @property
    def home_path(self) -> str:
        config = path_in_variable("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        return os.path.join(config, "opencode")


OPENCODE = OpenCode()
