"""The names of the folders in `~/.claude/projects`, which hold a project's logs and memories."""

import re
import unicodedata
from pathlib import Path

from ustht_tui.agents.claude import CLAUDE

NAME_VARIABLE = "CLAUDE_CODE_PROJECT_DIR_NAME"  # replaces the slug
MAX_SLUG = 200  # a longer one is cut here, and gets a hash


def projects_folder() -> Path:
    return CLAUDE.home / "projects"


def slug_of(path: Path) -> str:
    """The path with a dash for each UTF-16 unit that isn't a letter or digit, as JavaScript counts."""
    composed = unicodedata.normalize("NFC", str(path))
    two_units_each = re.sub("[\U00010000-\U0010ffff]", "--", composed)
    return re.sub("[^A-Za-z0-9]", "-", two_units_each)
