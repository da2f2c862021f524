"""The action table. Key bindings, footer, help, palette, the user's keymap and docs/keys.md come from it."""

import re
import unicodedata
from typing import NamedTuple

from ustht_tui.config.settings import Settings
from ustht_tui.library.sources import SOURCES
from ustht_tui.messages import Message, Problem
from ustht_tui.text.nearest import nearest

THOUGHTS = ("inbox", "mdbase", "ignored")
LIBRARY = tuple(SOURCES)
EVERYWHERE = THOUGHTS + LIBRARY
_EDITABLE = tuple(name for name, source in SOURCES.items() if source.editable)
_REPAIRABLE = tuple(name for name, source in SOURCES.items() if source.repair)
_DELETABLE = tuple(name for name, source in SOURCES.items() if source.deletable)
_CONFIGURABLE = tuple(name for name, source in SOURCES.items() if source.configurable)


class Action(NamedTuple):
    id: str
    keys: tuple[str, ...]  # with none, it is in the palette only
    scopes: tuple[str, ...] = EVERYWHERE
    footer: tuple[str, ...] = ()  # the scopes whose footer shows it
    command: str = ""  # run on what is marked or under the cursor; without one, `do_<id>` is the flow

    @property
    def label(self) -> Message:
        return Message(f"keys.{self.id}")

    @property
    def short_label(self) -> Message:
        return Message(f"keys.{self.id}_short")


MOVEMENT = (
    Action("down", ("j", "down")),
    Action("up", ("k", "up")),
    Action("left", ("h", "left")),
    Action("right", ("l", "right")),
    Action("top", ("g", "home")),
    Action("bottom", ("G", "end")),
    Action("page_down", ("pagedown", "ctrl+d")),
    Action("page_up", ("pageup", "ctrl+u")),
    Action("detail_down", ("J",)),
    Action("detail_up", ("K",)),
)
ACTIONS = (
    Action("approve", ("a",), ("inbox",), ("inbox",), "approve"),
    Action("approve_as", ("M",), ("inbox",)),
    Action("repeat", (".",), THOUGHTS),
    Action("move", ("m",), ("inbox", "mdbase"), ("inbox", "mdbase")),
    Action("ignore", ("x",), ("inbox", "mdbase"), ("inbox",), "ignore"),
    Action("restore", ("r",), ("mdbase", "ignored", "memory"), ("ignored",), "restore"),
    Action("deprecate", ("d",), ("mdbase",), ("mdbase",), "deprecate"),
    Action("supersede", ("s",), ("inbox", "mdbase"), ("inbox", "mdbase")),
    Action("backlog_state", ("t",), ("mdbase",)),
    Action("promote", ("p",), ("inbox", "mdbase", "memory")),
    Action("split", ("|",), ("inbox", "mdbase")),
    Action("restate", ("c",), ("inbox", "mdbase")),
    Action("scope", ("@",), ("inbox", "mdbase")),
    Action("expired", ("D",)),
    Action("purge", ("X",), THOUGHTS, ("ignored",)),
    Action("publish", ("p",), ("drafts", "cards"), ("drafts",)),
    Action("reject", ("x",), ("drafts",), ("drafts",), "reject"),
    Action("change_type", ("m",), ("drafts", "memory"), ("drafts",)),
    Action("verify", ("V",), ("cards",), ("cards",)),
    Action("helped", ("+",), ("cards",), ("cards",), "feedback helped"),
    Action("no_effect", ("-",), ("cards",), ("cards",), "feedback no-effect"),
    Action("card_status", ("t",), ("cards",), ("cards",)),
    Action("supersede_card", ("s",), ("cards",)),
    Action("trim_index", ("T",), ("memory",), ("memory",)),
    Action("repair", ("F",), _REPAIRABLE, _REPAIRABLE),
    Action("merge", ("s",), ("memory", "drafts")),
    Action("still_true", ("V",), ("memory",), command="confirm"),
    Action("archive", ("d",), ("memory",), ("memory",), "archive"),
    Action("other_projects", ("a",), ("memory",)),
    Action("both_stand", ("b",), ("drafts", "cards", "memory", "skills", "rules")),
    Action("delete", ("x",), _DELETABLE, _DELETABLE, "delete"),
    Action("configure", ("t",), _CONFIGURABLE),
    Action("assign", ("m",), _CONFIGURABLE),
    Action("edit", ("e",), footer=(*THOUGHTS, *_EDITABLE)),
    Action("edit_outside", ("E",)),
    Action("new", ("n",)),
    Action("more", ("o",), LIBRARY, LIBRARY),
    Action("open", ("enter",)),
    Action("copy", ("y",)),
    Action("mark", ("space",)),
    Action("mark_range", ("v",)),
    Action("mark_all", ("A",)),
    Action("undo", ("u",), footer=EVERYWHERE),
    Action("redo", ("U",)),
    Action("sortin", ("S",), footer=("inbox",)),
    Action("resort", ("R",), footer=("mdbase", "cards", "memory")),
    Action("import", ("i",)),
    Action("harvest", ("H",)),
    Action("brief", ("B",)),
    Action("export", ()),
    Action("filter", ("/",), footer=EVERYWHERE),
    Action("search", ("f", "ctrl+f")),
    Action("command", (":",), footer=EVERYWHERE),
    Action("palette", ("P", "ctrl+p")),
    Action("doctor", ("!",)),
    Action("context", ("C",), footer=("instructions",)),
    Action("agents", ("W",)),
    Action("projects", ("w",)),
    Action("log", ("L",)),
    Action("reveal", ("*",)),
    Action("instant", ("I",)),
    Action("skill", ("O",)),
    Action("theme", ()),
    Action("language", ()),
    Action("inbox", ("1",)),
    Action("mdbase", ("2",)),
    Action("ignored", ("3",)),
    Action("library", ("4",)),
    Action("zoom", ("z",)),
    Action("next_pane", ("tab",)),
    Action("previous_pane", ("shift+tab",)),
    *MOVEMENT,
    Action("back", ("escape",)),
    Action("help", ("?",), footer=EVERYWHERE),
    Action("quit", ("q", "ctrl+c")),
)
BY_ID = {action.id: action for action in ACTIONS}

_NAMED_KEYS = (
    *(
        "space",
        "enter",
        "escape",
        "tab",
        "backspace",
        "delete",
        "insert",
        "home",
        "end",
        "pageup",
        "pagedown",
    ),
    *("up", "down", "left", "right", *(f"f{number}" for number in range(1, 13))),
)
_SHOWN_AS = {
    "escape": "Esc",
    "pagedown": "PgDn",
    "pageup": "PgUp",
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
}


def typed_key(character: str) -> str:
    """A Chinese input method sends `：？、。` for `: ? / .`."""
    return (
        {"、": "/", "。": "."}.get(character) or unicodedata.normalize("NFKC", character).strip() or "space"
    )


def key_label(key: str) -> str:
    return (
        key if len(key) == 1 else _SHOWN_AS.get(key) or "+".join(part.capitalize() for part in key.split("+"))
    )


class Keymap:
    """A key that the user gives to one action is taken from any other that it would clash with."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.keys = {action.id: list(action.keys) for action in ACTIONS}
        self.problems: list[Problem] = []
        for name, keys in settings.keys.items() if settings else ():
            wrong = self._bind(name, [typed_key(key) if len(key) == 1 else key.lower() for key in keys])
            if wrong and settings:
                self.problems.append(Problem("warning", wrong, settings.origins[f"keys.{name}"]))

    def _bind(self, name: str, keys: list[str]) -> Message | None:
        if name not in BY_ID:
            return Message("config.unknown_key", key=f"keys.{name}", nearest=f"keys.{nearest(name, BY_ID)}")
        for key in keys:
            base = re.sub(r"^((ctrl|shift|alt)\+)+(?=.)", "", key)
            if len(base) != 1 and base not in _NAMED_KEYS:
                like = nearest(key, [*_NAMED_KEYS, f"ctrl+{key[-1:]}"])
                return Message("config.bad_value", key=f"keys.{name}", value=key, nearest=like)
        for other in ACTIONS:
            if set(other.scopes) & set(BY_ID[name].scopes):
                self.keys[other.id] = [key for key in self.keys[other.id] if key not in keys]
        self.keys[name] = keys
        return None

    def actions_for(self, key: str) -> list[Action]:
        return [action for action in ACTIONS if key in self.keys[action.id]]

    def label(self, action_id: str) -> str:
        """The action's first key; one without any is reached through the palette."""
        return key_label((self.keys[action_id] or self.keys["palette"] or ["?"])[0])

    def labels(self, action_id: str) -> str:
        return " ".join(map(key_label, self.keys[action_id]))
