"""OpenCode. ustht knows what it loads and recognises its commands, but installs nothing for it."""

import os

from ustht_tui.agents.adapter import Agent, Signs, path_in_variable


class OpenCode(Agent):
    name = "opencode"
    title = "OpenCode"
    folder = ".opencode"
    signs = Signs("OPENCODE")
    skills_folder = ".opencode/skills"

    @property
    def home_path(self) -> str:
        config = path_in_variable("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        return os.path.join(config, "opencode")


OPENCODE = OpenCode()
