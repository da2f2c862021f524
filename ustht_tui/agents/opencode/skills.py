"""Where OpenCode finds skills, and which it refuses. Of two with one name, it keeps either."""

from ustht_tui.agents.opencode import OPENCODE
from ustht_tui.agents.skills import SHARED_FOLDER, UNDISCOVERABLE, Skill, SkillSupport
from ustht_tui.messages import Message


class OpenCodeSkills(SkillSupport):
    search_folders = (OPENCODE.skills_folder, ".opencode/skill", SHARED_FOLDER, ".claude/skills")
    refused_faults = UNDISCOVERABLE | {"skills.no_name"}
    needs_frontmatter_first = True

    def why_held_back(self, skill: Skill) -> Message | None:
        """It lists every skill, whatever the frontmatter asks."""
        return None


SKILLS = OpenCodeSkills()
