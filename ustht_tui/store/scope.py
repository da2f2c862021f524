"""Where and for how long an entry holds: its globs and its last day."""

import datetime
import os
import re
from collections.abc import Iterable, Iterator, Set
from itertools import islice
from pathlib import Path

from ustht_tui import system
from ustht_tui.messages import Message, Refusal
from ustht_tui.store.format import stamps
from ustht_tui.store.format.shape import Shape
from ustht_tui.text.display import fold
from ustht_tui.text.guard import Guard
from ustht_tui.text.secrets import is_withheld

_MAX_GLOB = 200
_WORD = r"[\w./\\@~+\[\]-]+"
_ASCII_SPAN = r"[!-~](?:.*[!-~])?"
_MAX_NAMED = 200
_MAX_FOLDERS = 300
_ESCAPED = r"\\([][(){}])"


def note(shape: Shape, language: str | None = None) -> str:
    """The scope in words; empty if there is none."""
    parts = []
    if shape.paths:
        parts.append(Message("shaping.only_for", globs=", ".join(f"`{glob}`" for glob in shape.paths)))
    if shape.until:
        parts.append(Message("shaping.until", date=shape.until))
    return "; ".join(part.render(language) for part in parts)


def note_for_person(shape: Shape) -> str:
    """The scope in words, with the pin, the guards and the keywords, which an agent isn't told of."""
    parts = [note(shape)]
    if shape.pinned:
        parts.append(Message("room.pinned_label").render())
    parts += [describe_guard(guard).render() for guard in shape.guards]
    if shape.keywords:
        parts.append(Message("keywords.label", words=", ".join(shape.keywords)).render())
    return "; ".join(filter(None, parts))


def describe_guard(guard: Guard) -> Message:
    """What a guard stops, in words."""
    if guard.unless:
        words = Message("guards.command_unless", pattern=guard.pattern, unless=guard.unless)
    elif guard.within:
        words = Message("guards.text_in", pattern=guard.pattern, within=guard.within)
    else:
        words = Message(f"guards.{guard.kind}", pattern=guard.pattern, before=guard.before)
    if guard.remind:
        return Message("guards.reminding", guard=words)
    return words


def as_told(text: str, shape: Shape, language: str) -> str:
    """An entry's text with its scope, as an agent reads it."""
    if not shape.is_scoped:
        return text
    if "\n" in text:  # the last line may close a code block
        return f"({note(shape, language)}) {text}"
    return f"{text} ({note(shape, language)})"


def has_lapsed(told: str, languages: Iterable[str]) -> bool:
    """Whether a text that `as_told` made, in any of these languages, names a last day that is over."""
    forms = (Message("shaping.until", date="([0-9-]{10})").render(language) for language in languages)
    return any(day < stamps.today() for form in forms for day in re.findall(rf"{form}\)", told))


def checked_day(typed: str) -> str:
    """Read a typed last day: a date in any usual spelling, or days or weeks from today, as in `30d` or `+2w`."""
    span = re.fullmatch(r"\+?([0-9]{1,4}) ?(d|w|天|周)", fold(typed).strip())
    if span:
        days = int(span[1]) * (7 if span[2] in "w周" else 1)
        return (stamps.now().date() + datetime.timedelta(days)).isoformat()
    found = stamps.find_date(typed.strip())
    if not found or not found.date or found.rest:
        raise Refusal("shaping.bad_date", text=typed, example=stamps.today())
    return found.date


def checked_globs(typed: Iterable[str], folder: Path) -> tuple[str, ...]:
    """Read typed globs, separated by commas outside braces. They come back relative to the project, with slashes."""
    globs: list[str] = []
    for part in (part for text in typed for part in re.split(r"[,，、\n](?![^{]*\})", text)):
        glob = _without_folder(_with_slashes(part.strip().strip("`'\"")), folder)
        glob = re.sub(r"^(?:\./)+(?=[^/]+/)", "", glob)
        if len(glob) > _MAX_GLOB or is_withheld(glob) or not glob.isprintable():
            raise Refusal("shaping.bad_glob", text=glob[:_MAX_GLOB])
        if glob.startswith("!") and not globs:  # it only takes files away from the globs before it
            raise Refusal("shaping.bad_glob", text=glob)
        if ".." in glob.split("/") or re.match("!?(~/|//|[A-Za-z]:/)", glob):
            raise Refusal("shaping.glob_outside", text=glob)
        if glob:
            globs.append(glob)
    return tuple(dict.fromkeys(globs))


def _without_folder(glob: str, folder: Path) -> str:
    """A glob without the project's path before it, in whichever way this system lets that be spelled."""
    if glob.startswith("!"):
        return "!" + _without_folder(glob.lstrip("!"), folder)
    top = folder.as_posix()
    *names, rest = glob.split("/", top.count("/") + 1)
    if system.comparable("/".join(names)) == system.comparable(top):
        return rest
    return glob


def _with_slashes(glob: str) -> str:
    """Turn Windows' separators into slashes, but keep a backslash that escapes a bracket."""
    if "/" in glob or re.search(r"\\[])}]", glob):
        return re.sub(r"\\(?![][(){}])", "/", glob)
    return glob.replace("\\", "/")


def escaped(path: str) -> str:
    """A path as a glob in which its brackets are only themselves."""
    return re.sub(r"[][{}]", r"\\\g<0>", path)


def in_project(typed: str, start: Path, folder: Path) -> str | None:
    """A path typed in `start`, made relative to the project `folder`, or None if outside. It need not exist."""
    path = os.path.abspath(start / os.path.expanduser(typed.replace("\\", "/")))
    for spelled in (Path(path), Path(system.real_path(path))):
        if spelled.is_relative_to(folder):
            return spelled.relative_to(folder).as_posix()
    return None


def paths_named(prompt: str, start: Path, folder: Path) -> set[str]:
    """The words of a prompt that may be files of the project, as paths in it.

    Chinese sets no space around a path, so the ASCII parts of each word are tried too.
    """
    words: dict[str, None] = {}
    for word in re.findall(_WORD, prompt):
        if len(word) <= _MAX_GLOB and len(words) < _MAX_NAMED:
            spellings = (word, *re.findall(_ASCII_SPAN, word), *re.findall("[!-~]+", word))
            for bare in (one.lstrip("@[").rstrip(".]") for one in spellings):
                if re.search(r"\w[/\\]|\.\w", bare) or os.path.isfile(start / bare):
                    words[bare] = None
    paths = (in_project(word, base, folder) for word in words for base in {start, folder})
    return set(filter(None, paths))


def files_called(names: Set[str], globs: Iterable[str], folder: Path) -> Iterator[str]:
    """Find files that were named without their folder, below the folders that the globs start with."""
    tops = {re.split(r"[*?{]", glob)[0].rpartition("/")[0].strip("/") for glob in globs}
    for top in (re.sub(_ESCAPED, r"\1", top) for top in tops if top and ".." not in top.split("/")):
        for inner, folders, files in islice(os.walk(folder / top), _MAX_FOLDERS):
            folders[:] = (name for name in folders if name[0] != "." and name != "node_modules")
            yield from (Path(inner, name).relative_to(folder).as_posix() for name in files if name in names)
