"""Whether a file is among those that an entry's globs name. Hooks ask at each call of a tool, so it avoids `re`."""

from collections.abc import Sequence

_MAX_ALTERNATIVES = 64
_BRACKETS = "[](){}"


def applies(globs: Sequence[str], path: str) -> bool:
    """Whether an entry with these globs is for a file. With none it is for all.

    As in .gitignore, a name without a slash matches at any depth, a folder stands for all in it, a backslash makes
    a bracket literal, and `!` takes files away from the globs before it.
    """
    names = path.split("/")
    for glob in reversed(globs):
        for one in _alternatives(glob.removeprefix("!")):
            if _matches(one, names):
                return not glob.startswith("!")
    return not globs


def matches_whole(glob: str, path: str) -> bool:
    """Whether a glob matches all of a path, from its first name to its last."""
    names = path.split("/")
    return any(len(names) in _reached(one.split("/"), names) for one in _alternatives(glob))


def _alternatives(glob: str) -> list[str]:
    """The globs that `{a,b}` in one stands for."""
    done: list[str] = []
    waiting = [glob]
    while waiting and len(done) < _MAX_ALTERNATIVES:
        one = waiting.pop()
        choices = _choices(one)
        waiting += choices
        if not choices:
            done.append(one)
    return done


def _choices(glob: str) -> list[str]:
    """The glob with each choice of its first innermost `{a,b}`, or nothing if it has none."""
    opening = glob.find("{")
    while opening >= 0:
        inside, closing, rest = glob[opening + 1 :].partition("}")
        if closing and "," in inside and "{" not in inside and not glob[:opening].endswith("\\"):
            return [glob[:opening] + choice + rest for choice in inside.split(",")]
        opening = glob.find("{", opening + 1)
    return []


def _matches(glob: str, names: list[str]) -> bool:
    """Whether a glob without braces matches a path, given as its names, or a folder above it."""
    segments = [part for part in glob.split("/") if part not in ("", ".")]
    if "/" not in glob.rstrip("/"):
        segments.insert(0, "**")
    return bool(_reached(segments, names))


def _reached(segments: list[str], names: list[str]) -> set[int]:
    """How many of the first names the segments of a glob can stand for."""
    reached = {0}
    for segment in segments:
        if segment == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and _name_matches(segment, names[at])}
        if not reached:
            break
    return reached


def _name_matches(segment: str, name: str) -> bool:
    if name == segment:  # `[id]` is also a real folder's name
        return True
    if "[" in segment or "?" in segment or "\\" in segment or segment.count("*") > 1:
        from fnmatch import fnmatchcase

        pattern = segment
        for bracket in _BRACKETS:
            pattern = pattern.replace(f"\\{bracket}", f"[{bracket}]")
        return fnmatchcase(name, pattern)
    start, star, end = segment.partition("*")
    return bool(star) and name.startswith(start) and name[len(start) :].endswith(end)
