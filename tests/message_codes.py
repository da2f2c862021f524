"""Which message codes the source can say: those written out, and those that an f-string builds."""

import ast
import re
from pathlib import Path
from typing import get_args

import ustht_tui
from ustht_tui.commands.actions import ACTIONS, PANES, THOUGHTS
from ustht_tui.config.settings import OPTIONS
from ustht_tui.library import kinds
from ustht_tui.library.skills.places import LAYERS, Kind
from ustht_tui.messages import LANGUAGES, Severity
from ustht_tui.text.guard import KINDS as GUARD_KINDS

PACKAGE = Path(ustht_tui.__file__).parent
AREAS = {path.stem for path in (PACKAGE / "messages/catalog").glob("[!_]*.py")}
NODES = [
    (f"{path.relative_to(PACKAGE)}:{getattr(node, 'lineno', 1)}", node)
    for path in sorted(PACKAGE.rglob("*.py"))
    if "catalog" not in path.parts
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
]


def _strings(nodes):
    return {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}


STRINGS = _strings(node for _, node in NODES)


def declared(name):
    """The strings in the tuple or Literal `NAME`, or in the type of `Class.field`, in whichever file it is."""
    found = []
    for _, node in NODES:
        if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", None) == name:
            found.append(node.value)
        elif isinstance(node, ast.ClassDef):
            fields = (field for field in node.body if isinstance(field, ast.AnnAssign))
            found += [field.annotation for field in fields if f"{node.name}.{field.target.id}" == name]
    values = _strings(ast.walk(found[0])) if len(found) == 1 else None
    assert values, f"BUILT in {__file__} needs one tuple or Literal called {name}. Was it renamed?"
    return values


def words(text):
    """For values that the source keeps in no list. Each must at least still occur in it."""
    gone = set(text.split()) - STRINGS
    assert not gone, f"The source no longer has {gone}. Take it out of BUILT in {__file__}."
    return set(text.split())


KINDS = get_args(Kind)
SCOPES = {scope for action in ACTIONS for scope in action.scopes}

# Each f-string that builds a code, with `{}` for what varies, and the values that it takes.
BUILT = {
    "activity.{}": declared("Event.kind") | declared("Event.by") | words("retired inbox ignored"),
    "app.{}": SCOPES | {pane.name for pane in PANES},
    "app.{}_empty": {*THOUGHTS, *kinds.KINDS},
    "app.{}_of": declared("Relation.kind"),
    "app.{}_with": declared("Relation.kind"),
    "app.{}_similar": {flag.replace("-", "_") for flag in words("append-to merge-into")},
    "app.about_{}": kinds.KINDS,
    "app.count_{}": kinds.KINDS,
    "app.create_{}": LANGUAGES,
    "app.home_{}": kinds.HOMES,
    "app.ignored_{}": words("last suffix interval triage promoted"),
    "assist.job_{}": words("inbox rules conversations"),
    "assist.kind_{}": declared("AssistKind"),
    "assist.what_{}": words("inbox rules conversations"),
    "cli.{}": {*get_args(Severity), *words("about demo completion")},
    "cli.interval_{}": words("started ended"),
    "config.kind_{}": declared("Option.kind"),
    "guards.{}": GUARD_KINDS,
    "keys.{}": {action.id for action in ACTIONS},
    "keys.{}_short": {action.id for action in ACTIONS if action.footer},
    "library.{}": (),  # a config key
    "library.list_{}": kinds.KINDS,
    "promote.already_in_{}": kinds.KINDS,
    "session.{}ne": words("undo redo"),
    "session.nothing_to_{}": words("undo redo"),
    "skills.copy_{}": declared("State") - {"current"},
    "skills.created_{}": KINDS,
    "skills.deleted_{}": KINDS,
    "skills.help_new_{}": KINDS,
    "skills.layer_{}": LAYERS,
    "skills.loaded_{}": declared("Loading"),
    "skills.setting_{}": declared("_SWITCHES"),
    "skills.ungrouped_{}": KINDS,
    "thoughts.{}": words(
        "approved moved ignored restored deprecated backlog_moved restore_first not_in_mdbase not_in_force"
        " stray_line entry_too_long unclosed"
    ),
    "thoughts.{}_{}": [(switch, state) for switch in words("skill instant") for state in words("on off")],
    "thoughts.state_{}": declared("BACKLOG_STATES"),
    "thoughts.status_{}": declared("Status"),
    "watch.{}": words("working waiting ended quiet"),
    "watch.count_{}": words("working waiting"),
    "upkeep.kind_{}": declared("ResortKind"),
}
# Strings that only look like codes.
NOT_CODES = {"setup.py", *OPTIONS, "keys.", "git.", "config.toml", "app.tcss", "model.onnx"}
# In Copilot CLI's logs.
NOT_CODES |= {"events.jsonl", "session.", "session.start", "session.resume", "session.shutdown"}
NOT_CODES |= {"session.context_changed", "session.compaction_complete"}
NOT_CODES |= {"session.idle"}  # an event of OpenCode's
# Checks that are gone, which `dismiss` still takes.
NOT_CODES |= {"context.may_contradict", "skills.destructive", "skills.no_trigger", "skills.rule_is_procedure"}
# Released codes that nothing says any more, but that a user's stored history may hold.
STORED_ONLY = {"cli.suggest_sortin"}


def _looks_like_code(text):
    return re.fullmatch(r"\w+\.[\w{}%]*", text) and text.partition(".")[0] in AREAS


def written_codes():
    """Each with a place. Any string counts, so that `help="cli.id"` does."""
    pieces = {part for _, node in NODES if isinstance(node, ast.JoinedStr) for part in node.values}
    return {
        text: place
        for place, node in NODES
        if node not in pieces
        for text in _strings([node]) - NOT_CODES
        if _looks_like_code(text)
    }


def pattern_of(node):
    return "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)


def patterns():
    found = {pattern_of(node): place for place, node in NODES if isinstance(node, ast.JoinedStr)}
    return {pattern: place for pattern, place in found.items() if _looks_like_code(pattern)}


def built_codes():
    return {
        pattern.format(*(value if isinstance(value, tuple) else [value])): pattern
        for pattern, values in BUILT.items()
        for value in values
    }
