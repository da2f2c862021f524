"""Where OpenCode finds skills, according to its docs."""

from ustht_tui.agents.opencode import OPENCODE
from ustht_tui.agents.skills import SHARED_FOLDER, SkillSupport


class OpenCodeSkills(SkillSupport):
    search_folders = (OPENCODE.skills_folder, SHARED_FOLDER, ".claude/skills")


SKILLS = OpenCodeSkills()
