"""What an adapter's `skills` module provides, as its `SKILLS`: how the agent finds, lists and switches skills."""

from pathlib import Path
from typing import NamedTuple, Protocol

from ustht_tui.files.diff import short_path
from ustht_tui.files.document import read_document
from ustht_tui.files.plan import Plan
from ustht_tui.files.settings_file import Policy, SettingsFault, SettingsFile, Syntax
from ustht_tui.messages import Message, Refusal

SHARED_FOLDER = ".agents/skills"  # several agents read it
UNDISCOVERABLE = frozenset({"skills.no_frontmatter", "skills.no_description"})  # faults that most refuse


class Skill(Protocol):
    """What an adapter may ask of a skill that the library has read."""

    path: Path  # of its main file
    key: str  # its folder's name, as a rule

    @property
    def description(self) -> str:
        """The one in its frontmatter, or ""."""

    @property
    def body(self) -> str:
        """The text below its frontmatter."""

    @property
    def name(self) -> str:
        """The one in its frontmatter, or else `key`."""

    @property
    def found_in(self) -> Path:
        """The folder of skills that it lies in."""

    @property
    def is_personal(self) -> bool:
        """Whether it is one of the person's skills for every project."""

    @property
    def has_late_frontmatter(self) -> bool:
        """Whether empty lines come before its frontmatter."""

    def field(self, key: str) -> str:
        """A frontmatter value as text, or ""."""

    def is_set(self, key: str) -> bool:
        """Whether a frontmatter value is true."""


class PluginFolder(NamedTuple):
    """A folder of skills that came with one of the agent's plugins."""

    plugin: str  # its id
    folder: Path
    enabled: bool


class SkillSettings:
    """An agent's settings for skills, as they are when it is started in `start`. This default has none."""

    def __init__(self, start: Path) -> None:
        self.start = start

    def files(self) -> list[Path]:
        """The files whose change can alter which skills it loads."""
        return []

    def off_in(self, skill: Skill) -> Path | None:
        """The file that switches this skill off, if any."""
        return None

    def switch(self, plan: Plan, skill: Skill, *, on: bool) -> Path:
        """Plan to switch a skill, in the most personal file that the agent offers, and return that file."""
        raise NotImplementedError  # only called if `SkillSupport.has_switches`

    def hides_description(self, skill: Skill) -> bool:
        """Whether it is set to list only this skill's name."""
        return False

    def is_signed_in(self) -> bool:
        """Whether it loads the skills of the person's account."""
        return True

    def list_limit(self) -> int | None:
        """How many characters of the person's skills it lists at most, if there is a limit."""
        return None

    def list_warning_size(self) -> int | None:
        """Past how many characters the person should hear that the list may be cut."""
        return None


class SkillSupport:
    """How an agent treats skills and rules. The defaults follow the Agent Skills standard."""

    # Where it looks. Without `search_folders`, in `Agent.skills_folder`, `older_folders` and `Agent.user_skills`.
    search_folders: tuple[str, ...] = ()  # in the project and the user's home folder; the first wins a name
    project_only_folders: tuple[str, ...] = ()  # those of them that it doesn't look for in the home folder
    searches_parents = True  # also in the folders up to the repository's root
    older_folders: tuple[str, ...] = ()  # still read, though nothing new is put there
    commands_folder: str | None = None  # the name of a folder whose every markdown file is a skill
    synced_folder: str | None = None  # among its skills, holds those of the person's account
    system_folder: str | None = None  # among its skills, holds those that it brings along
    one_level_only = False  # it finds no skill in a deeper folder
    prompt_files: tuple[str, ...] = ()  # globs of the project's other files that may name a skill

    # What it accepts.
    refused_faults: frozenset[str] = frozenset()  # the codes of the faults for which it drops a skill
    needs_frontmatter_first = False  # no empty line may come before it
    retries_yaml_quoted = False  # it quotes the prose values of broken frontmatter, and tries again

    # What it lists.
    names_by_folder = False  # a skill goes by its folder's name, whatever its frontmatter says
    personal_hides_project = False  # of two skills with one name, the person's own wins
    lists_namesakes = False  # otherwise the first skill of a name hides the rest
    lists_descriptions = True
    has_switches = False  # its settings can switch a skill off
    settings_class: type[SkillSettings] = SkillSettings

    # Its rules.
    has_mdc_rules = False  # `.mdc` files, which apply by `alwaysApply`, `globs` or `description`
    rule_scope_key: str | None = None  # the frontmatter key that limits a rule to some paths

    def why_held_back(self, skill: Skill) -> Message | None:
        """Why the agent doesn't list a valid skill to its model at the start, or None if it does."""
        if skill.is_set("disable-model-invocation"):
            return Message("context.by_hand")
        return None

    def listed_text(self, skill: Skill) -> str:
        """A skill's line in the list that it gives the model."""
        return name_and_description(skill.name, skill.description)

    def plugin_folders(self, project: Path) -> list[PluginFolder]:
        """The skills folders of the plugins that are installed for a project."""
        return []

    def plugin_holding(self, path: Path) -> str | None:
        """The id of the plugin that this file came with, if any."""
        return None


def name_and_description(name: str, description: str) -> str:
    return f"{name}: {description}" if description else name


def open_for_switch(path: Path, syntax: Syntax, setting: str) -> SettingsFile:
    """Open settings to switch a skill. If they can't be edited, the refusal quotes the `setting` to make by hand."""

    def refusal(path: Path, fault: SettingsFault) -> Refusal:
        return Refusal("skills.unusable_settings", path=short_path(path, None), setting=setting)

    return SettingsFile(read_document(path), Policy(syntax, refusal))
