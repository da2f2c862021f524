"""One record for each coding agent. Hooks import this on every prompt, so it imports next to nothing."""

import os
from pathlib import Path
from typing import NamedTuple

UNKNOWN_TOOL = "unknown"  # in the log, for a hook that named no agent that we know
AGENTS_FILE = "AGENTS.md"
OWN_SKILL_MARK = "installed-by: ustht-tui"  # in its frontmatter; tells our skill from a namesake
_PLUGINS_VARIABLE = "CLAUDE_CODE_PLUGIN_CACHE_DIR"


def from_environment(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(os.path.abspath(os.path.expanduser(value))) if value else None


class Hooks(NamedTuple):
    shared_file: str  # the settings that a team commits
    personal_file: str | None = None
    start_event: str = "SessionStart"
    prompt_event: str = "UserPromptSubmit"
    cap: int = 10_000  # for what one hook tells; past it the tool cuts the text
    counts_bytes: bool = False
    flat: bool = False  # Cursor's shapes of settings and replies, in which a prompt hook can't tell anything
    comments: bool = False  # its settings may hold some
    trusted_one_by_one: bool = False
    resume_keeps_context: bool = True  # a resumed conversation still holds what hooks told it
    compaction_mark: bytes = b""  # in its transcript, where no event tells of a compaction

    @property
    def files(self) -> list[str]:
        """The personal one first."""
        return [name for name in (self.personal_file, self.shared_file) if name]


class Agent(NamedTuple):
    """Paths are relative to a project, unless they are said to be in `home`."""

    name: str
    title: str
    folder: str  # its own, both in a project and in the user's home folder
    home_variable: str | None  # moves the latter
    skills_folder: str  # where `agent install` puts ours
    rules_folder: str | None  # "." where the rules are its instruction file
    user_rules: str | None  # in `home`
    instruction_files: tuple[str, ...]
    hooks: Hooks
    mcp_file: str
    call: str = "/ustht"  # what a person types for our skill
    log_folders: tuple[str, ...] = ()  # in `home`

    @property
    def home(self) -> Path:
        return from_environment(self.home_variable or "") or Path.home() / self.folder

    @property
    def user_skills(self) -> list[Path]:
        """A skills folder that isn't the agent's own is shared with others, and doesn't move with `home`."""
        shared = not Path(self.skills_folder).is_relative_to(self.folder)
        return [self.home / "skills", *([Path.home() / self.skills_folder] if shared else [])]


CLAUDE = Agent(
    name="claude",
    title="Claude Code",
    folder=".claude",
    home_variable="CLAUDE_CONFIG_DIR",
    skills_folder=".claude/skills",
    rules_folder=".claude/rules",
    user_rules="rules",
    instruction_files=("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"),
    hooks=Hooks(".claude/settings.json", ".claude/settings.local.json"),
    mcp_file=".mcp.json",
    log_folders=("projects",),
)
CODEX = Agent(
    name="codex",
    title="Codex",
    folder=".codex",
    home_variable="CODEX_HOME",
    skills_folder=".agents/skills",
    rules_folder=".",
    user_rules=".",
    instruction_files=(AGENTS_FILE,),
    hooks=Hooks(".codex/hooks.json", counts_bytes=True, trusted_one_by_one=True),
    mcp_file=".codex/config.toml",
    call="$ustht",
    log_folders=("sessions", "archived_sessions"),
)
GEMINI = Agent(
    name="gemini",
    title="Gemini CLI",
    folder=".gemini",
    home_variable=None,
    skills_folder=".gemini/skills",
    rules_folder=None,
    user_rules=None,
    instruction_files=("GEMINI.md",),
    hooks=Hooks(
        ".gemini/settings.json",
        prompt_event="BeforeAgent",
        comments=True,
        resume_keeps_context=False,
        compaction_mark=b"</state_snapshot>",
    ),
    mcp_file=".gemini/settings.json",
)
CURSOR = Agent(
    name="cursor",
    title="Cursor",
    folder=".cursor",
    home_variable=None,
    skills_folder=".cursor/skills",
    rules_folder=".cursor/rules",
    user_rules=None,
    instruction_files=(AGENTS_FILE,),
    hooks=Hooks(".cursor/hooks.json", None, "sessionStart", "beforeSubmitPrompt", flat=True),
    mcp_file=".cursor/mcp.json",
)
AGENTS = {agent.name: agent for agent in (CLAUDE, CODEX, GEMINI, CURSOR)}

# Where only one counts, it is the first: the file that the agents share.
INSTRUCTION_FILES = tuple(
    dict.fromkeys([AGENTS_FILE, *(name for agent in AGENTS.values() for name in agent.instruction_files)])
)
# Every variable that leads out of the home folder to something that the library reads.
HOME_VARIABLES = (
    *(agent.home_variable for agent in AGENTS.values() if agent.home_variable),
    _PLUGINS_VARIABLE,
    "MEMORY_WORKSPACE",
    "DETERMINFLOW_DATA_DIR",
    "DETERMINFLOW_CONFIG_DIR",
)


def claude_plugins() -> Path:
    return from_environment(_PLUGINS_VARIABLE) or CLAUDE.home / "plugins"
