"""Where and for how long an entry holds: its globs and its last day."""

import datetime
import os
import re
from collections.abc import Iterable, Iterator, Sequence, Set
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

from ustht_tui.messages import Message, Refusal
from ustht_tui.store.format import stamps
from ustht_tui.store.format.shape import Shape
from ustht_tui.text.display import fold
from ustht_tui.text.secrets import is_withheld

_MAX_GLOB = 200
_MAX_ALTERNATIVES = 64
_WORD = r"[\w./\\@~+\[\]-]+"
_ASCII_SPAN = r"[!-~](?:.*[!-~])?"
_MAX_NAMED = 200
_MAX_FOLDERS = 300


def note(shape: Shape, language: str | None = None) -> str:
    """The scope in words; empty if there is none."""
    globs = ", ".join(f"`{glob}`" for glob in shape.paths)
    parts = [Message("shaping.only_for", globs=globs)] if globs else []
    parts += [Message("shaping.until", date=shape.until)] if shape.until else []
    return "; ".join(part.render(language) for part in parts)


def as_told(text: str, shape: Shape, language: str) -> str:
    """What an agent reads. Of several lines the first has the scope, since the last may close a code block."""
    if not shape.is_scoped:
        return text
    return f"({note(shape, language)}) {text}" if "\n" in text else f"{text} ({note(shape, language)})"


def has_lapsed(told: str, languages: Iterable[str]) -> bool:
    """Whether a line that `as_told` made names a last day that is over."""
    forms = (Message("shaping.until", date="([0-9-]{10})").render(language) for language in languages)
    return any(day < stamps.today() for form in forms for day in re.findall(rf"{form}\)", told))


def checked_day(typed: str) -> str:
    """A date in any usual spelling, or so many days or weeks from today: `30d`, `+2w`."""
    if span := re.fullmatch(r"\+?([0-9]{1,4}) ?(d|w|天|周)", fold(typed).strip()):
        days = int(span[1]) * (7 if span[2] in "w周" else 1)
        return (stamps.now().date() + datetime.timedelta(days)).isoformat()
    found = stamps.find_date(typed.strip())
    if not found or not found.date or found.rest:
        raise Refusal("shaping.bad_date", text=typed, example=stamps.today())
    return found.date


def checked_globs(typed: Iterable[str], folder: Path) -> tuple[str, ...]:
    """Relative to the project, with forward slashes. Commas outside braces part them."""
    globs = []
    for part in (part for text in typed for part in re.split(r"[,，、\n](?![^{]*\})", text)):
        glob = part.strip().strip("`'\"").replace("\\", "/").removeprefix(f"{folder.as_posix()}/")
        glob = re.sub(r"^(?:\./)+(?=[^/]+/)", "", glob)
        if len(glob) > _MAX_GLOB or is_withheld(glob) or not glob.isprintable() or glob.startswith("!"):
            raise Refusal("shaping.bad_glob", text=glob[:_MAX_GLOB])
        if ".." in glob.split("/") or glob.startswith("~/"):
            raise Refusal("shaping.glob_outside", text=glob)
        globs += [glob] if glob else []
    return tuple(dict.fromkeys(globs))


def applies(globs: Sequence[str], path: str) -> bool:
    """As in .gitignore: a name without a slash matches at any depth, and a folder stands for all in it."""
    names = path.split("/")
    return not globs or any(_matches(one, names) for glob in globs for one in _alternatives(glob))


def _alternatives(glob: str) -> list[str]:
    done, waiting = list[str](), [glob]
    while waiting and len(done) < _MAX_ALTERNATIVES:
        one = waiting.pop()
        if braces := re.search(r"\{([^{}]*,[^{}]*)\}", one):
            waiting += (one[: braces.start()] + part + one[braces.end() :] for part in braces[1].split(","))
        else:
            done.append(one)
    return done


def _matches(glob: str, names: list[str]) -> bool:
    segments = [part for part in glob.split("/") if part not in ("", ".")]
    reached = {0}  # how many of the names the segments so far can stand for
    for segment in segments if "/" in glob.rstrip("/") else ["**", *segments]:
        if segment == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:  # `[id]` is also a real folder's name
            left = (at for at in reached if at < len(names))
            reached = {at + 1 for at in left if names[at] == segment or fnmatchcase(names[at], segment)}
        if not reached:
            return False
    return True


def in_project(typed: str, start: Path, folder: Path) -> str | None:
    """A path as the globs see it, or None if it lies outside. The file need not exist."""
    path = os.path.abspath(start / os.path.expanduser(typed.replace("\\", "/")))
    for spelled in (Path(path), Path(os.path.realpath(path))):
        if spelled.is_relative_to(folder):
            return spelled.relative_to(folder).as_posix()
    return None


def paths_named(prompt: str, start: Path, folder: Path) -> set[str]:
    """The words that may be files of the project. Chinese sets no space around them."""
    words: dict[str, None] = {}
    for word in re.findall(_WORD, prompt):
        if len(word) <= _MAX_GLOB and len(words) < _MAX_NAMED:
            spellings = (word, *re.findall(_ASCII_SPAN, word), *re.findall("[!-~]+", word))
            for bare in (one.lstrip("@[").rstrip(".]") for one in spellings):
                if re.search(r"\w[/\\]|\.\w", bare) or os.path.isfile(start / bare):
                    words[bare] = None
    return {path for word in words for base in {start, folder} if (path := in_project(word, base, folder))}


def files_called(names: Set[str], globs: Iterable[str], folder: Path) -> Iterator[str]:
    """People name a file without its folder. Only the folders that the globs start with are looked in."""
    tops = {re.split(r"[*?{]", glob)[0].rpartition("/")[0].strip("/") for glob in globs}
    for top in (top for top in tops if top and ".." not in top.split("/")):
        for inner, folders, files in islice(os.walk(folder / top), _MAX_FOLDERS):
            folders[:] = (name for name in folders if name[0] != "." and name != "node_modules")
            yield from (Path(inner, name).relative_to(folder).as_posix() for name in files if name in names)
