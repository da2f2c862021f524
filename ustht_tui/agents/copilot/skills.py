"""Where Copilot CLI finds skills, according to its docs."""

from ustht_tui.agents.copilot import COPILOT
from ustht_tui.agents.skills import SHARED_FOLDER, SkillSupport


class CopilotSkills(SkillSupport):
    search_folders = (COPILOT.skills_folder, SHARED_FOLDER, ".claude/skills")


SKILLS = CopilotSkills()
