"""How the agents read an instruction file: what they drop from it, and what they take for an import."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ustht_tui.text.markdown import BULLET, code_lines, indent_of, prose

_CODE = r"(`+).+?\1"
_CLAUDE_SKIPS = re.compile(rf"{_CODE}|<!--.*?-->")
_CLAUDE_IMPORT = re.compile(r"(?:^|(?<=\s)|(?<=[*\[]))@((?:[^\s\\*\]]|\\ )+)")
_GEMINI_IMPORT = re.compile(r"(?<![^ \t])@([^ \t]+)")
_NOT_TEXT = re.compile(r"\.(png|jpe?g|gif|webp|ico|pdf|zip|gz)$", re.IGNORECASE)


class Import(NamedTuple):
    line: int  # from 1
    name: str
    followed: bool  # false where the agent takes it for no path, though a person would


def head_length(lines: Sequence[str]) -> int:
    """How many lines the frontmatter takes."""
    if not lines or lines[0].rstrip() != "---":
        return 0
    return next((number + 1 for number in range(1, len(lines)) if lines[number].rstrip() == "---"), 0)


def head_values(lines: Sequence[str], key: str) -> list[str]:
    """A key's value or list, read loosely: Cursor's own `globs: *.ts` isn't YAML."""
    head = "\n".join(lines[1 : max(head_length(lines) - 1, 0)])
    found = re.search(rf"^{key}[ \t]*:(.*(?:\n[ \t-].*)*)", head, re.MULTILINE)
    parts = re.split(r"\n\s*-?|,(?![^{]*\})", found[1]) if found else ()
    return [value for part in parts if (value := part.strip(" \t[]\"'"))]


def as_claude_sees(lines: Sequence[str]) -> dict[int, str]:
    """By number from 0, without the frontmatter and the comments that start a line."""
    seen, code, skip_to = {}, code_lines(lines), head_length(lines)
    last_closer = max((number for number, line in enumerate(lines) if "-->" in line), default=-1)
    for number, line in enumerate(lines):
        if number < skip_to:
            continue
        if number <= last_closer and number not in code and re.match(" {0,3}<!--", line):
            end = next(n for n in range(number, len(lines)) if "-->" in lines[n])
            skip_to = end + 1
            if (rest := lines[end].partition("-->")[2]).strip():
                seen[end] = rest
        else:
            seen[number] = line
    return seen


def claude_imports(lines: Sequence[str]) -> Iterator[Import]:
    seen, in_list, in_paragraph = as_claude_sees(lines), False, False
    for number, line in prose(lines):
        is_code = indent_of(line) >= 4 and not (in_list or in_paragraph)
        if line.strip() and not is_code:
            in_list = bool(BULLET.match(line)) or (in_list and (in_paragraph or indent_of(line) > 0))
        in_paragraph = bool(line.strip()) and not is_code and not line.startswith("#")
        if "@" in line and number in seen and not is_code:
            for written in _CLAUDE_IMPORT.findall(_CLAUDE_SKIPS.sub(" ", seen[number])):
                name = written.partition("#")[0].replace("\\ ", " ").rstrip(".,:;!?)")
                if name and not _NOT_TEXT.search(name):
                    yield Import(number + 1, name, bool(re.match(r"[\w./-]|~/", name, re.ASCII)))


def gemini_imports(lines: Sequence[str]) -> Iterator[Import]:
    for number, line in prose(lines):
        for name in _GEMINI_IMPORT.findall(re.sub(_CODE, "`", line)) if "@" in line else ():
            yield Import(number + 1, name, bool(re.match("[A-Za-z./]", name)))


def looks_like_file(name: str) -> bool:
    """`@alice`, `@types/node` and `@/lib/db.ts` are a person, a package and an alias."""
    document = re.search(r"\.(mdx?|mdc|txt|rst)(?![A-Za-z0-9])", name)
    other = re.fullmatch(r"[\w.][\w./-]*\.(json|ya?ml|toml|py|tsx?|sh|go|rs|sql)", name)
    return bool(document or other or name.startswith(("./", "../"))) and not re.search(r"[<{*$]|\.\.\.", name)
