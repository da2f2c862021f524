"""Where Copilot CLI finds skills, and which it refuses."""

from ustht_tui.agents.copilot import COPILOT
from ustht_tui.agents.skills import SHARED_FOLDER, SkillSupport


class CopilotSkills(SkillSupport):
    search_folders = (COPILOT.skills_folder, SHARED_FOLDER, ".claude/skills")
    project_only_folders = (COPILOT.skills_folder, ".claude/skills")
    refused_faults = frozenset({"skills.no_frontmatter", "skills.invalid_yaml", "skills.long_description"})
    needs_frontmatter_first = True


SKILLS = CopilotSkills()
