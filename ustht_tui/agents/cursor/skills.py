"""How Cursor finds skills and rules, according to its docs."""

from ustht_tui.agents.cursor import CURSOR
from ustht_tui.agents.skills import SHARED_FOLDER, UNDISCOVERABLE, SkillSupport


class CursorSkills(SkillSupport):
    search_folders = (CURSOR.skills_folder, SHARED_FOLDER, ".claude/skills", ".codex/skills")
    refused_faults = UNDISCOVERABLE
    has_mdc_rules = True


SKILLS = CursorSkills()
