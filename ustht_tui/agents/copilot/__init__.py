"""GitHub's Copilot CLI. ustht knows what it loads and recognises its commands, but installs nothing for it."""

from ustht_tui.agents.adapter import Agent, Signs

MAIN_FILE = ".github/copilot-instructions.md"


class Copilot(Agent):
    name = "copilot"
    title = "Copilot CLI"
    folder = ".copilot"
    home_variable = "COPILOT_HOME"
    signs = Signs("COPILOT_CLI", conversation="COPILOT_AGENT_SESSION_ID")
    instruction_files = (MAIN_FILE,)
    skills_folder = ".github/skills"
    rules_folder = ".github/instructions"


COPILOT = Copilot()
