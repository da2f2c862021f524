"""GitHub's Copilot CLI. ustht knows what it loads and recognises its commands, but installs nothing for it."""

from ustht_tui.agents.adapter import Agent, Signs

MAIN_FILE = ".github/copilot-instructions.md"
RULES_FOLDER = ".github/instructions"


class Copilot(Agent):
    name = "copilot"
    title = "Copilot CLI"
    folder = ".copilot"
    home_variable = "COPILOT_HOME"
    signs = Signs("COPILOT_CLI", conversation="COPILOT_AGENT_SESSION_ID")
    instruction_files = (MAIN_FILE,)
    borrowed_files = ("CLAUDE.md", "GEMINI.md")
    user_files = ("copilot-instructions.md",)
    from_docs = True
    skills_folder = ".github/skills"
    rules_folder = RULES_FOLDER


COPILOT = Copilot()
