"""The tables of panes and of actions. Keys, footer, help, palette and docs/reference/keys.md come from them."""

import re
import unicodedata
from typing import NamedTuple

from ustht_tui.config.settings import Settings
from ustht_tui.library.kinds import KINDS
from ustht_tui.messages import Message, Problem
from ustht_tui.text.nearest import nearest

THOUGHTS = ("inbox", "mdbase", "ignored")
LIBRARY = tuple(KINDS)
_WITH_ITEMS = THOUGHTS + LIBRARY  # whose rows can be opened, edited and copied
_BY_KIND: tuple[str, ...] = ()  # the scopes of an action that only library kinds have


class PaneSpec(NamedTuple):
    """A row of the pane table. The app's code is named, not imported, since only the app may load it."""

    name: str  # also the id of the action that focuses it
    key: str
    scopes: tuple[str, ...]  # the sets of keys that it has; the library has one for each kind
    widget: str  # its `Pane` class, as `module:Class` in `tui/panes/`
    flows: str = ""  # the module with its own `do_open`, `do_edit` and so on, relative to `tui/flows/`


# From top to bottom, which is also the order of Tab. The first has the focus at the start.
PANES = (
    PaneSpec("inbox", "1", ("inbox",), "thoughts:InboxPane", ".thoughts.verdicts"),
    PaneSpec("mdbase", "2", ("mdbase",), "thoughts:MdbasePane", ".thoughts.verdicts"),
    PaneSpec("ignored", "3", ("ignored",), "thoughts:IgnoredPane", ".thoughts.verdicts"),
    PaneSpec("library", "4", LIBRARY, "library:LibraryPane", ".library.items"),
    PaneSpec("watch", "5", ("watch", "setups"), "agents:AgentsPane", ".conversations"),
)
EVERYWHERE = tuple(scope for pane in PANES for scope in pane.scopes)


class Action(NamedTuple):
    """Something that a key or the palette does, in the panes whose scope it names."""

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
# Each library kind adds itself to the scopes and footers of the actions that it names.
_TABLE = (
    Action("approve", ("a",), ("inbox",), ("inbox",), "approve"),
    Action("approve_as", ("M",), ("inbox",)),
    Action("repeat", (".",), THOUGHTS),
    Action("move", ("m",), ("inbox", "mdbase"), ("inbox", "mdbase")),
    Action("ignore", ("x",), ("inbox", "mdbase"), ("inbox",), "ignore"),
    Action("restore", ("r",), ("mdbase", "ignored"), ("ignored",), "restore"),
    Action("deprecate", ("d",), ("mdbase",), ("mdbase",), "deprecate"),
    Action("supersede", ("s",), ("inbox", "mdbase"), ("inbox", "mdbase")),
    Action("backlog_state", ("t",), ("mdbase",)),
    Action("promote", ("p",), ("inbox", "mdbase")),
    Action("split", ("|",), ("inbox", "mdbase")),
    Action("restate", ("c",), ("inbox", "mdbase")),
    Action("scope", ("@",), ("inbox", "mdbase")),
    Action("pin", ("^",), ("inbox", "mdbase")),
    Action("guard", ("b",), ("inbox", "mdbase")),
    Action("guards", ("#",), ("inbox", "mdbase")),
    Action("allow", (">",)),
    Action("everywhere", ("~",), ("inbox", "mdbase")),
    Action("expired", ("D",)),
    Action("purge", ("X",), THOUGHTS, ("ignored",)),
    Action("publish", ("p",), _BY_KIND),
    Action("reject", ("x",), _BY_KIND, command="reject"),
    Action("change_type", ("m",), _BY_KIND),
    Action("verify", ("V",), _BY_KIND),
    Action("helped", ("+",), _BY_KIND, command="feedback helped"),
    Action("no_effect", ("-",), _BY_KIND, command="feedback no-effect"),
    Action("card_status", ("t",), _BY_KIND),
    Action("supersede_card", ("s",), _BY_KIND),
    Action("trim_index", ("T",), _BY_KIND),
    Action("repair", ("F",), _BY_KIND),
    Action("merge", ("s",), _BY_KIND),
    Action("still_true", ("V",), _BY_KIND, command="confirm"),
    Action("archive", ("d",), _BY_KIND, command="archive"),
    Action("other_projects", ("a",), _BY_KIND),
    Action("both_stand", ("b",), _BY_KIND),
    Action("delete", ("x",), _BY_KIND, command="delete"),
    Action("install", ("n",), ("watch", "setups"), ("setups",)),
    Action("uninstall", ("x",), ("setups",), ("setups",)),
    Action("configure", ("t",), _BY_KIND),
    Action("assign", ("m",), _BY_KIND),
    Action("capture", ("c",), ("watch",), ("watch",)),
    Action("capture_approve", ("a",), ("watch",), ("watch",)),
    Action("edit", ("e",), _WITH_ITEMS, footer=THOUGHTS),
    Action("edit_outside", ("E",), _WITH_ITEMS),
    Action("new", ("n",), _WITH_ITEMS),
    Action("more", ("o",), LIBRARY, LIBRARY),
    Action("open", ("enter",), (*_WITH_ITEMS, "watch", "setups")),
    Action("copy", ("y",), _WITH_ITEMS),
    Action("mark", ("space",)),
    Action("mark_range", ("v",)),
    Action("mark_all", ("A",)),
    Action("undo", ("u",), footer=EVERYWHERE),
    Action("redo", ("U",)),
    Action("sortin", ("S",), footer=("inbox",)),
    Action("resort", ("R",), footer=("mdbase",)),
    Action("import", ("i",)),
    Action("harvest", ("H",)),
    Action("assist", ("&",)),
    Action("brief", ("B",)),
    Action("export", ()),
    Action("filter", ("/",), footer=EVERYWHERE),
    Action("search", ("f", "ctrl+f")),
    Action("command", (":",), footer=EVERYWHERE),
    Action("palette", ("P", "ctrl+p")),
    Action("doctor", ("!",)),
    Action("context", ("C",)),
    Action("why", ("Y",)),
    Action("agents", ("W",)),
    Action("setup", ("=",)),
    Action("remove_setup", ()),
    Action("projects", ("w",)),
    Action("log", ("L",)),
    Action("reveal", ("*",), _WITH_ITEMS),
    Action("instant", ("I",)),
    Action("skill", ("O",)),
    Action("theme", ()),
    Action("language", ()),
    Action("alert", ()),
    Action("brief_budget", ()),
    *(Action(pane.name, (pane.key,)) for pane in PANES),
    Action("zoom", ("z",)),
    Action("next_pane", ("tab",)),
    Action("previous_pane", ("shift+tab",)),
    *MOVEMENT,
    Action("back", ("escape",)),
    Action("help", ("?",), footer=EVERYWHERE),
    Action("quit", ("q", "ctrl+c")),
)


def _with_library_kinds(action: Action) -> Action:
    """The action, extended to the library kinds that have it, and to the footers of those that show it."""
    having = [kind.name for kind in KINDS.values() if action.id in kind.actions]
    showing = [kind.name for kind in KINDS.values() if action.id in kind.footer]
    return action._replace(scopes=(*action.scopes, *having), footer=(*action.footer, *showing))


ACTIONS = tuple(map(_with_library_kinds, _TABLE))
BY_ID = {action.id: action for action in ACTIONS}

_NAMED_KEYS = (
    *("space", "enter", "escape", "tab", "backspace", "delete", "insert"),
    *("home", "end", "pageup", "pagedown", "up", "down", "left", "right"),
    *(f"f{number}" for number in range(1, 13)),
)
_CHINESE_PUNCTUATION = {"、": "/", "。": "."}  # which Unicode normalization leaves as it is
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
    """The key that a typed character stands for. A Chinese input method sends `：？、。` for `: ? / .`."""
    if character in _CHINESE_PUNCTUATION:
        return _CHINESE_PUNCTUATION[character]
    return unicodedata.normalize("NFKC", character).strip() or "space"


def key_label(key: str) -> str:
    """A key as the screen spells it: `a`, `Esc`, `Ctrl+F`."""
    if len(key) == 1:
        return key
    return _SHOWN_AS.get(key) or "+".join(part.capitalize() for part in key.split("+"))


def key_named(label: str) -> str:
    """The key that `key_label` spells this way."""
    if label in _SHOWN_AS.values():
        return next(key for key, shown in _SHOWN_AS.items() if shown == label)
    if len(label) == 1:
        return label
    return label.lower()


class Keymap:
    """The keys of each action: the table's, with the user's settings over them."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.keys = {action.id: list(action.keys) for action in ACTIONS}
        self.problems: list[Problem] = []
        if settings is None:
            return
        for name, keys in settings.keys.items():
            error = self._bind(name, [typed_key(key) if len(key) == 1 else key.lower() for key in keys])
            if error:
                self.problems.append(Problem("warning", error, settings.origins[f"keys.{name}"]))

    def _bind(self, name: str, keys: list[str]) -> Message | None:
        """Give an action these keys, taking them from any that would clash. Returns why not, if it can't."""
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
        keys = self.keys[action_id] or self.keys["palette"] or ["?"]
        return key_label(keys[0])

    def labels(self, action_id: str) -> str:
        """All of the action's keys, for help and the palette."""
        return " ".join(map(key_label, self.keys[action_id]))
