"""`skills …`, and all of it that `rules …` shares."""

from argparse import Namespace
from collections.abc import Callable
from typing import Any

from ustht_tui.agents.registry import KNOWN_AGENTS
from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Argument, Effect, arg, command
from ustht_tui.features.library.reading import (
    ID,
    ROOT,
    WHOLE_IDS,
    register_reading,
    require_person,
    root_of,
    without_private_diff,
)
from ustht_tui.features.setup.personal import plan_ignoring
from ustht_tui.files.plan import Plan
from ustht_tui.library.skills import config_repair, creation, deleting, editing, groups, provision, tuning
from ustht_tui.library.skills.collection import Resources
from ustht_tui.library.skills.places import TOOLS, Kind
from ustht_tui.messages import Message
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session

Planner = Callable[[Resources, Namespace], Plan]

TOOL = arg("--tool", help="skills.arg_tool", choices=TOOLS)
DESCRIPTION = arg("--description", help="skills.arg_description", metavar="D")
TEXT = arg("--text", help="skills.arg_text", metavar="BODY")
PATH = arg("path", help="skills.arg_path", metavar="PATH")
GROUP = arg("group", help="skills.arg_group", metavar="GROUP")
GROUP_NAME = arg("name", help="skills.arg_group_name", metavar="NAME")
GROUP_DESCRIPTION = arg("--description", help="skills.arg_group_description", metavar="D")
_ON_OFF = ("on", "off")
_SETTINGS_COMMANDS = ("set", "assign", "group delete")  # they switch things off in files that aren't watched


def _register(kind: Kind, words: str, help: str, planner: Planner, *arguments: Argument) -> None:
    """Register the command `KIND WORDS`, which applies `planner(collection, parsed_arguments)`."""

    @command(f"{kind} {words}", help, *arguments, ROOT, effects=Effect.FILES)
    def handler(session: Session, given: Namespace) -> Result:
        root = root_of(session, given, must_exist=words != "new")
        given.start = session.start
        if words in _SETTINGS_COMMANDS:
            require_person(session)

        def plan() -> Plan:
            """Plan the change, refusing a link out of the project, and have git ignore new personal settings."""
            collection = Resources(kind, session.settings, root)
            planned = collection.fenced(planner(collection, given))
            _ignore_new_personal_settings(planned)
            return planned

        return without_private_diff(session, Result.of(change_files(session, plan)), kind)


def _ignore_new_personal_settings(plan: Plan) -> None:
    """Have git ignore an agent's personal settings, if the plan creates them to switch a skill off."""
    for agent in KNOWN_AGENTS.values():
        name = agent.hooks.personal_file
        for change in plan.changes:
            if name and change.path.match(name) and not change.document.exists:
                plan_ignoring(plan, change.path.parents[1], name)


def _edit(collection: Resources, given: Namespace) -> Plan:
    """Plan a new description or body. At least one must be given."""
    if given.description is None and given.text is None:
        raise UsageError(
            "cli.missing", names="--description, --text", command=f"ustht {collection.kind} edit"
        )
    return editing.plan_edit(collection, given.id, given.description, given.text)


def _set(collection: Resources, given: Namespace) -> Plan:
    """Plan the settings that were given, for one tool if `--tool` names it."""
    wanted = {}
    for name in ("enabled", "priority", "auto_inject", "workflow_only"):
        value = getattr(given, name)
        if value in _ON_OFF:
            wanted[name] = value == "on"
        elif value is not None:
            wanted[name] = value
    if not wanted:
        names = "--enabled, --priority, --auto-inject, --workflow-only"
        raise UsageError("cli.missing", names=names, command=f"ustht {collection.kind} set")
    tool = getattr(given, "tool", None)
    if tool:
        return tuning.plan_switch(given.id, wanted, tool, given.start)
    return tuning.plan_set(collection, given.id, wanted)


def plan_fix(collection: Resources) -> Plan:
    """Plan the consistency repairs, and the removal of byte order marks."""
    plan = config_repair.plan_fix(collection)
    unmarked = editing.drop_byte_order_marks(plan, collection)
    if unmarked:
        plan.result["fixed"] += [problem.to_json() for problem in unmarked]
        plan.summary = Message("context.fixed", count=len(plan.result["fixed"]))
    return plan


def _register_editing(kind: Kind) -> None:
    """Register a kind's `new`, `edit`, `patch`, `delete`, `set` and `fix`."""
    for_one_tool = []
    if kind == "skills":
        for_one_tool.append(arg("--tool", help="skills.arg_switch_tool", choices=tuple(KNOWN_AGENTS)))
    _register(
        kind,
        "new",
        f"skills.help_new_{kind}",
        lambda collection, given: creation.plan_new(
            collection, given.name, given.description, given.text, given.tool
        ),
        arg("name", help="skills.arg_name", metavar="NAME"),
        DESCRIPTION,
        TEXT,
        TOOL,
    )
    _register(kind, "edit", "skills.help_edit", _edit, ID, DESCRIPTION, TEXT)
    _register(
        kind,
        "patch",
        "skills.help_patch",
        lambda collection, given: editing.plan_patch(collection, given.id, given.old, given.new, given.file),
        ID,
        arg("old", help="skills.arg_old", metavar="OLD"),
        arg("new", help="skills.arg_new", metavar="NEW"),
        arg("--file", help="skills.arg_file", metavar="PATH"),
    )
    _register(
        kind,
        "delete",
        "skills.help_delete",
        lambda collection, given: deleting.plan_delete(collection, given.id),
        WHOLE_IDS,
    )
    _register(
        kind,
        "set",
        "skills.help_set",
        _set,
        ID,
        arg("--enabled", help="skills.arg_enabled", choices=_ON_OFF),
        arg("--priority", help="skills.arg_priority", metavar="N", type=int),
        arg("--auto-inject", help="skills.arg_auto_inject", choices=_ON_OFF),
        arg("--workflow-only", help="skills.arg_workflow_only", choices=_ON_OFF),
        *for_one_tool,
    )
    _register(kind, "fix", "skills.help_fix", lambda collection, _: plan_fix(collection))


def _group_line(group: dict[str, Any]) -> str:
    """A group's id, its name if that differs, and its members."""
    parts = [group["id"]]
    if group["name"] != group["id"]:
        parts.append(group["name"])
    parts.append(f"[{', '.join(group['members'])}]")
    return "  ".join(filter(None, parts))


def _register_groups(kind: Kind) -> None:
    """Register a kind's `assign`, and its `group` commands."""
    _register(
        kind,
        "assign",
        "skills.help_assign",
        lambda collection, given: groups.plan_assign(collection, given.id, given.group, remove=given.remove),
        ID,
        GROUP,
        arg("--remove", help="skills.arg_remove", action="store_true"),
    )

    @command(f"{kind} group list", "skills.help_group_list", ROOT)
    def list_groups(session: Session, given: Namespace) -> Result:
        described = groups.describe_groups(
            Resources(kind, session.settings, root_of(session, given)).only_config()
        )
        return Result([_group_line(group) for group in described], items=described)

    _register(
        kind,
        "group new",
        "skills.help_group_new",
        lambda collection, given: groups.plan_new_group(
            collection.only_config(), given.name, given.description
        ),
        GROUP_NAME,
        GROUP_DESCRIPTION,
    )
    _register(
        kind,
        "group rename",
        "skills.help_group_rename",
        lambda collection, given: groups.plan_rename_group(
            collection.only_config(), given.group, given.name, given.description
        ),
        GROUP,
        GROUP_NAME,
        GROUP_DESCRIPTION,
    )
    _register(
        kind,
        "group delete",
        "skills.help_group_delete",
        lambda collection, given: groups.plan_delete_group(collection.only_config(), given.group),
        GROUP,
    )


def register_kind(kind: Kind) -> None:
    """Register the commands that skills and rules both have."""
    register_reading(kind)
    _register_editing(kind)
    _register_groups(kind)


register_kind("skills")

_register(
    "skills",
    "write-file",
    "skills.help_write_file",
    lambda collection, given: editing.plan_write_file(collection, given.id, given.path, given.text),
    ID,
    PATH,
    arg("text", help="skills.arg_content", metavar="TEXT"),
)
_register(
    "skills",
    "remove-file",
    "skills.help_remove_file",
    lambda collection, given: deleting.plan_remove_file(collection, given.id, given.path),
    ID,
    PATH,
)
_register(
    "skills",
    "provision",
    "skills.help_provision",
    lambda collection, _: provision.plan_provision(collection.only_config()),
)
