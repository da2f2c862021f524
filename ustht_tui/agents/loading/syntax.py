"""The markdown of instruction files, as far as several agents read it alike."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ustht_tui.text.markdown import code_lines

CODE_SPAN = r"(`+).+?\1"
_BLOCK_COMMENT = re.compile(" {0,3}<!--")
_DOCUMENT_SUFFIX = re.compile(r"\.(mdx?|mdc|txt|rst)(?![A-Za-z0-9])")
_SOURCE_FILE = re.compile(r"[\w.][\w./-]*\.(json|ya?ml|toml|py|tsx?|sh|go|rs|sql)")
_PLACEHOLDER = re.compile(r"[<{*$]|\.\.\.")


class Import(NamedTuple):
    """An `@path` in an instruction file."""

    line: int  # from 1
    name: str
    followed: bool  # false where the agent takes it for no path, though a person would


def head_length(lines: Sequence[str]) -> int:
    """How many lines the frontmatter takes."""
    if not lines or lines[0].rstrip() != "---":
        return 0
    for number in range(1, len(lines)):
        if lines[number].rstrip() == "---":
            return number + 1
    return 0


def head_values(lines: Sequence[str], key: str) -> list[str]:
    """A frontmatter key's value or list, read loosely: agents accept `globs: *.ts`, which isn't YAML."""
    head = "\n".join(lines[1 : max(head_length(lines) - 1, 0)])
    found = re.search(rf"^{key}[ \t]*:(.*(?:\n+[] \t#-].*)*)", head, re.MULTILINE)
    if not found:
        return []
    written = re.sub(r"(?m)\s#.*$", "", found[1]).strip(" \t")
    written = re.sub(r"^[|>][+-]?\n", "", written)
    if written.lstrip().startswith("[") and written.rstrip().endswith("]"):
        written = written.strip()[1:-1]
    parts = re.split(r"\n\s*-?|,(?![^{]*\})", written)  # a comma in `{a,b}` belongs to its glob
    values = (part.strip(" \t\"'").replace("\\\\", "\\") for part in parts)  # YAML doubles it in quotes
    return [value for value in values if value not in ("", "null", "~")]


def visible_lines(lines: Sequence[str]) -> dict[int, str]:
    """The lines by number from 0, without the frontmatter and the comments that start a line."""
    visible = {}
    code = code_lines(lines)
    skip_to = head_length(lines)
    last_closer = max((number for number, line in enumerate(lines) if "-->" in line), default=-1)
    for number, line in enumerate(lines):
        if number < skip_to:
            continue
        if number <= last_closer and number not in code and _BLOCK_COMMENT.match(line):
            end = next(later for later in range(number, len(lines)) if "-->" in lines[later])
            skip_to = end + 1
            after_comment = lines[end].partition("-->")[2]
            if after_comment.strip():
                visible[end] = after_comment
        else:
            visible[number] = line
    return visible


def looks_like_file(name: str) -> bool:
    """Whether `@name` was meant as an import. `@alice`, `@types/node` and `@/lib/db.ts` were not."""
    if _PLACEHOLDER.search(name):
        return False
    return bool(
        _DOCUMENT_SUFFIX.search(name) or _SOURCE_FILE.fullmatch(name) or name.startswith(("./", "../"))
    )
