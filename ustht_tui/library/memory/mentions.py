"""Files that a memory names and that are gone. In doubt, a path is taken to be somebody else's."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from ustht_tui.library.memory.reading import Memory

_PATH = re.compile(
    r"(?<![\w/.:@~$*{}<>\\-])(?:~?/)?(?:[\w.-]{1,80}/){1,12}[\w.-]{1,80}\.[A-Za-z][A-Za-z0-9]{0,5}(?![\w/*{<-]|\.\w)",
    re.ASCII,
)
_USUAL_FOLDERS = frozenset({"src", "lib", "app", "docs", "scripts", "tests", "test", "config", "packages"})
_GENERATED = frozenset(
    {".git", "node_modules", ".venv", "venv", "dist", "build", "target", "tmp", "__pycache__"}
)
_KNOWN_ABSENT = re.compile(
    r"\b(?:delet|remov|renam|mov|replac|dropp|retir|creat|generat|archiv)(?:e|ed|es|ing)\b"
    r"|ignored?\b|not (?:yet )?exist|n't exist|→|->"
    r"|\b(?:no longer|used to|formerly|gone|was|were|old|legacy|planned|will|would|never|example|e\.g|branch)\b"
    r"|删|移除|移到|改名|重命名|不存在|废弃|生成|新建|创建|例如|比如",
    re.IGNORECASE,
)
_MAX_FILES = 20_000


class Tree:
    """A project's files, listed only if a path isn't where it claims to be."""

    def __init__(self, root: Path) -> None:
        self.root = root

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        count = 0
        for folder, folders, names in os.walk(self.root):
            folders[:] = [name for name in folders if name not in _GENERATED]
            for name in names:
                found.setdefault(name, []).append(f"{folder}/{name}".replace(os.sep, "/"))
            if (count := count + len(names) + 1) > _MAX_FILES:
                break
        return found

    def lacks(self, name: str) -> bool:
        first = name.partition("/")[0]
        if os.path.lexists(self.root / name) or not (
            first in _USUAL_FOLDERS or os.path.isdir(self.root / first)
        ):
            return False
        return not any(path.endswith(f"/{name}") for path in self._by_name.get(name.rpartition("/")[2], ()))


def missing_files(memory: Memory, tree: Tree | None) -> Iterator[tuple[int, str]]:
    seen = set()
    for number, line in [(memory.start, memory.description), *memory.prose]:
        names = _PATH.findall(line) if "/" in line else []
        if not names or _KNOWN_ABSENT.search(_PATH.sub("", line)):
            continue
        for name in names:
            if name not in seen and _is_missing(name.removeprefix("./"), memory, tree):
                seen.add(name)
                yield number, name


def _is_missing(name: str, memory: Memory, tree: Tree | None) -> bool:
    *folders, _ = parts = name.split("/")
    if any(re.search(r"^\.\.|\w\.\w{1,4}$", folder) for folder in folders) or re.search(
        "YYYY|XX|NN|foo", name
    ):
        return False  # `a.py/b.py`, a host, or a pattern
    if name.startswith(("/", "~")):
        path = Path(os.path.expanduser(name))
        ours = path.is_relative_to(Path.home()) and os.path.isdir(path.parent)
        return (ours or bool(tree and path.is_relative_to(tree.root))) and not os.path.lexists(path)
    nearby = any(os.path.lexists(base / name) for base in (memory.path.parent, memory.folder.index.parent))
    return bool(tree and not nearby and _GENERATED.isdisjoint(parts) and tree.lacks(name))
