"""Settings from the user's `config.toml` and the project's. A mistake is reported and skipped."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ustht_tui import agents
from ustht_tui.config.places import config_folder
from ustht_tui.messages import LANGUAGES, Message, Problem
from ustht_tui.text.display import fold
from ustht_tui.text.nearest import nearest

_MAX_CONFIG_BYTES = 1024 * 1024
_LISTS = ("paths", "commands", "names")
EVERY_READER = "all"
_READERS = (*agents.NAMES, "other", EVERY_READER)


class Option(NamedTuple):
    """One setting: its type, its default, and who may set it."""

    kind: Literal["text", "number", "count", "path", "paths", "commands", "names"]
    default: Any = None
    choices: tuple[str, ...] = ()
    user_only: bool = False  # a cloned project must not choose what runs on this machine, or what leaves it
    keeps_case: bool = False
    bounds: tuple[int, int] = (0, 0)  # the least and the most that a count may be


OPTIONS = {
    "theme": Option("text", "dark"),
    "language": Option("text", "auto", ("auto", *LANGUAGES)),
    "alert": Option("text", "off", ("off", "bell", "notify"), user_only=True),
    "brief.characters": Option("count", 32_000, bounds=(1_000, 200_000)),
    "library.drafts": Option("path"),
    "library.cards": Option("path"),
    "library.memory": Option("paths", ()),
    "library.skills": Option("paths", ()),
    "library.rules": Option("paths", ()),
    "library.determinflow": Option("path"),
    "memory.readers": Option("names", (), _READERS, user_only=True),
    "model.name": Option("text", "Xenova/all-MiniLM-L6-v2", user_only=True, keeps_case=True),
    "publish.gates": Option("commands", (), user_only=True),
    "publish.timeout": Option("number", 900, user_only=True),
    "verify.timeout": Option("number", 60, user_only=True),
}
_KEY_BINDING = Option("commands")


def user_config() -> Path:
    return config_folder() / "config.toml"


class Settings:
    """The settings in force, by dotted key. `origins` has the file that set each, and `problems` the mistakes."""

    def __init__(self, project: Path, *, store_left_out: bool = False) -> None:
        self.project = project
        self.store_left_out = store_left_out  # nothing is read from the project's `.ustht/`
        self.values: dict[str, Any] = {key: option.default for key, option in OPTIONS.items()}
        self.origins: dict[str, Path] = {}
        self.problems: list[Problem] = []
        self.reader: str | None = None  # the agent that will see what is read; None for the person
        self.withheld: set[Path] = set()  # what was left out for that reader
        self._read(user_config(), trusted=True)
        if not store_left_out:
            self._read(project / ".ustht" / "config.toml", trusted=False)

    def for_reader(self, tool: str | None) -> "Settings":
        """A copy with which the library leaves out what this agent may not see."""
        narrowed = object.__new__(Settings)  # importing `copy` would cost every prompt 2 ms
        vars(narrowed).update(vars(self))
        narrowed.reader = tool
        narrowed.withheld = set()
        return narrowed

    def path(self, key: str) -> Path | None:
        value: Path | None = self.values[key]
        return value

    def paths(self, key: str) -> list[Path]:
        return list(self.values[key])

    def number(self, key: str) -> float:
        return float(self.values[key])

    def commands(self, key: str) -> list[str]:
        return list(self.values[key])

    @property
    def theme(self) -> str:
        return str(self.values["theme"])

    @property
    def brief_characters(self) -> int:
        """The budget for the entries that a hook tells at once."""
        return int(self.values["brief.characters"])

    @property
    def keys(self) -> dict[str, list[str]]:
        return {key[5:]: value for key, value in self.values.items() if key.startswith("keys.")}

    @property
    def language(self) -> str:
        """The chosen language, or else that of the locale."""
        if self.values["language"] != "auto":
            return str(self.values["language"])
        locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
        return "zh" if locale.lower().startswith("zh") else "en"

    def warn(self, path: Path | None, code: str, line: int | None = None, **values: Any) -> None:
        self.problems.append(Problem("warning", Message(code, **values), path, line))

    def _read(self, path: Path, *, trusted: bool) -> None:
        """Take in a config file. A project's isn't `trusted`, since it may come from a clone."""
        try:
            if not path.is_file():
                return
            table = read_toml(path)
        except (OSError, ValueError) as error:
            self.warn(path, "config.unreadable", cause=getattr(error, "strerror", None) or str(error))
            return
        for key, value in _flatten(table):
            option = _KEY_BINDING if key.startswith("keys.") else OPTIONS.get(key)
            if option is None:
                self.warn(path, "config.unknown_key", key=key, nearest=nearest(key, [*OPTIONS, "keys"]))
            elif option.user_only and not trusted:
                self.warn(path, "config.user_only", key=key)
            else:
                self._set(path, key, option, value, trusted)

    def _set(self, path: Path, key: str, option: Option, value: Any, trusted: bool) -> None:
        """Check one value and take it in, or warn and leave the setting as it was."""
        if option.kind in _LISTS and isinstance(value, str):
            value = [value]
        if not fits(option, value):
            self.warn(path, "config.wrong_type", key=key, kind=kind_of(option))
            return
        if option.kind == "text":
            if not option.keeps_case:
                value = fold(value)
            value = value.strip()
        words = [value]
        if option.kind == "names":
            value = words = [fold(name).strip() for name in value]
        for word in words:
            if option.choices and word not in option.choices:
                self.warn(
                    path, "config.bad_value", key=key, value=word, nearest=nearest(word, option.choices)
                )
                return
        if option.kind in ("path", "paths"):
            base = path.parent if trusted else self.project
            named = [value] if option.kind == "path" else value
            folders = [Path(os.path.realpath(base / os.path.expanduser(name))) for name in named]
            if not trusted and not all(_in_project(folder, self.project) for folder in folders):
                self.warn(path, "config.outside_project", key=key)
                return
            value = folders[0] if option.kind == "path" else folders
        self.values[key] = value
        self.origins[key] = path


def read_toml(path: Path) -> dict[str, Any]:
    """Parse a TOML file. Raises OSError or ValueError."""
    import tomllib

    with path.open("rb") as file:
        data = file.read(_MAX_CONFIG_BYTES)
    try:
        return tomllib.loads(data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"))
    except RecursionError as error:
        raise ValueError(str(error)) from error


def _in_project(folder: Path, project: Path) -> bool:
    return folder.is_relative_to(project) and ".git" not in folder.relative_to(project).parts


def kind_of(option: Option) -> Message:
    """What an option's value must be, in words."""
    if option.kind == "count":
        least, most = option.bounds
        return Message("config.kind_count", least=least, most=most)
    return Message(f"config.kind_{option.kind}")


def fits(option: Option, value: Any) -> bool:
    """Whether a value has the type that an option wants."""
    if option.kind == "number":
        return type(value) in (int, float) and value > 0
    if option.kind == "count":
        least, most = option.bounds
        return type(value) is int and least <= value <= most
    if option.kind in _LISTS:
        return isinstance(value, list) and all(isinstance(item, str) and "\0" not in item for item in value)
    return isinstance(value, str) and "\0" not in value


def _flatten(table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """The values of a table and of the tables in it, under dotted keys."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from ((f"{key}.{inner}", item) for inner, item in value.items())
        else:
            yield key, value
