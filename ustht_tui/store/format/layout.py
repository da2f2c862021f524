"""Which files a store has. Symlinks and other odd files are reported, never followed."""

import os
import re
import stat
from pathlib import Path

from ustht_tui import system
from ustht_tui.files.depth import MAX_DEPTH
from ustht_tui.files.document import Signature, cause_of, signature_of
from ustht_tui.messages import Message, Problem
from ustht_tui.text.display import fold

DEFINE = "define.ini"
INDEX = "mdbase/README.ai.md"
ATTRIBUTES = ".gitattributes"
UNION = "merge=union"
IGNORE_FILE = ".gitignore"
TRAIL = "trail"
PRIVATE_TRAIL = ".tui/trail"
TRAILS = (TRAIL, PRIVATE_TRAIL)
TOP_FILES = (DEFINE, ATTRIBUTES, TRAIL)
_MERGE_TOOL_COPY = re.compile(r"[._](?:BACKUP|BASE|LOCAL|REMOTE)[._][0-9]+\.md$")  # of `git mergetool`


def is_dimension_file(name: str) -> bool:
    """Whether a name in the store is that of a file of approved entries: any in `mdbase/` but its READMEs."""
    return name.startswith("mdbase/") and name.lower() not in (INDEX.lower(), "mdbase/readme.md")


def dimension_of(name: str) -> str:
    """The dimension that a file under `mdbase/` holds."""
    return fold(name[:-3].removeprefix("mdbase/").removeprefix("details/"))


def is_raw_file(name: str) -> bool:
    """Whether a name in the store is that of a file of thoughts in `raw/` or in `ignored/`."""
    return name.startswith(("raw/", "ignored/")) and not name.endswith(IGNORE_FILE)


def list_files(root: Path) -> tuple[dict[str, Signature], list[Problem]]:
    """The signature of each file of the store, by its name there, and a problem for each odd file."""
    found: dict[str, Signature] = {}
    problems: list[Problem] = []

    def report(code: str, path: str, **values: str) -> None:
        problems.append(Problem("error", Message(code, path=os.path.basename(path), **values), Path(path)))

    def visit(folder: str, prefix: str) -> None:
        try:
            with os.scandir(folder) as items:
                for item in items:
                    visit_item(item, prefix + item.name)
        except FileNotFoundError:
            pass
        except OSError as error:
            report("files.unreadable", folder, cause=cause_of(error))

    def visit_item(item: os.DirEntry[str], name: str) -> None:
        wanted = name.lower().endswith(".md") if "/" in name else name in TOP_FILES
        descend = name in ("raw", "ignored", "mdbase") or name.startswith("mdbase/")
        if not (wanted or descend) or _MERGE_TOOL_COPY.search(name):
            return
        try:
            status = system.listed_status(item)
        except FileNotFoundError:
            return
        if stat.S_ISREG(status.st_mode) and wanted:
            found[name] = Signature(status.st_ino, status.st_size, status.st_mtime_ns)
        elif stat.S_ISLNK(status.st_mode):
            report("files.symlink", item.path)
        elif wanted:
            report("files.not_regular", item.path)
        elif stat.S_ISDIR(status.st_mode) and name.count("/") < MAX_DEPTH:
            visit(item.path, f"{name}/")
        elif stat.S_ISDIR(status.st_mode):
            report("files.too_deep", item.path, limit=str(MAX_DEPTH))

    visit(str(root), "")
    private_trail = signature_of(f"{root}/{PRIVATE_TRAIL}")
    if private_trail:
        found[PRIVATE_TRAIL] = private_trail
    return found, problems
