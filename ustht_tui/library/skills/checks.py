"""Checks on one skill or rule. A fault is an error only where the resource's own tool would refuse it."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from ustht_tui.agents.loading.readers import cut_warning
from ustht_tui.agents.skills import UNDISCOVERABLE
from ustht_tui.files.document import Signature, signature_of
from ustht_tui.library import frontmatter
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.names import MAX_LENGTH, is_valid_name
from ustht_tui.library.skills import wording
from ustht_tui.library.skills.places import OTHER, system_folders
from ustht_tui.library.skills.resource import (
    MAX_DESCRIPTION,
    MAX_MAIN_CHARACTERS,
    MAX_SUPPORT_BYTES,
    RULE_FILE,
    SKILL_FILE,
    SUPPORT_FOLDERS,
    Resource,
    is_true,
)
from ustht_tui.messages import Message, Problem
from ustht_tui.text.markdown import prose
from ustht_tui.text.secrets import secret_lines
from ustht_tui.text.withheld import invisible_lines

_UNPARSED = {"skills.no_frontmatter", "skills.invalid_yaml", "skills.no_name", "skills.not_utf8"}
_DETERMINFLOW = {*_UNPARSED, "skills.bom", "skills.bad_metadata", "skills.too_long", "skills.wrong_file_name"}
# The faults for which a tool that is no agent drops a skill or rule. An agent's are in its adapter.
_REFUSED = {
    (OTHER, "skills"): UNDISCOVERABLE,
    ("determinflow", "rules"): _DETERMINFLOW,
    ("determinflow", "skills"): {
        *_DETERMINFLOW,
        *UNDISCOVERABLE,
        "skills.bad_name",
        "skills.bad_priority",
        "skills.long_description",
        "skills.large_file",
    },
}

_LONG_RULE_LINES = 200
_NOT_SCANNED = (".xsd", ".svg", ".map", ".lock", ".ttf", ".otf", ".woff2", ".png", ".jpg", ".gif", ".pdf")
_CUSTOMARY = re.compile(r"(?i)(licen[cs]e|readme|notice|changelog)[^/]*|\..*|agents/openai\.yaml")
_LINK = re.compile(r"(?<!\\)\[[^\[\]]*\]\((?:<([^<>]+)>|([^()\s]+))[^()]*\)")
_PROSE_VALUE = re.compile(r"""^([^:]+:)\s+(?![|>'"\s])(?:[\[{@`].*|.*:\s.*)""")
_INLINE_CODE = re.compile(r"`[^`]*`")
_SUPPORT_PATH = re.compile(
    rf"(?<![\w/.~$-])(?:\./)?((?:{'|'.join(SUPPORT_FOLDERS)})/[\w./-]*\.[A-Za-z0-9]+)(?![\w/*{{<-])", re.ASCII
)
_NOT_A_RELATIVE_PATH = re.compile(r"^([a-zA-Z][\w+.-]*:|[#/~])|[${}<>*]|^[^./]*$")

Fault = tuple[Message, int | None]  # what is wrong, and on which line


def check(resource: Resource, project: Path) -> list[Problem]:
    if any(resource.path.is_relative_to(resource.place.folder / name) for name in system_folders()):
        return []  # the agent's own, and not the person's to mend
    unreadable = resource.document.problems()
    if any(problem.severity == "error" for problem in unreadable):
        return unreadable
    faults = list(_file_faults(resource))
    faults += _skill_faults(resource) if resource.kind == "skills" else _rule_faults(resource)
    if not resource.body.strip():
        faults.append((Message("skills.empty_body"), max(1, resource.body_start)))
    problems = [*unreadable, *(_judged(resource, *fault, resource.path) for fault in faults)]
    problems += filter(None, [cut_warning(resource.path)] if resource.is_agents_file else [])
    if not resource.is_mdc_rule:  # their own editor writes `globs: *.ts`, which isn't YAML
        problems += (problem._replace(severity="warning") for problem in resource.head.problems)
    problems += check_text(resource, project)
    problems.sort(key=lambda problem: (problem.severity, problem.line or 0))
    return [*problems, *_support_problems(resource)]


def check_text(resource: Resource, project: Path) -> list[Problem]:
    faults = (*_broken_references(resource, project), *hazards(resource.lines))
    return [Problem("warning", message, resource.path, line) for message, line in faults]


def why_dropped(resource: Resource) -> Message | None:
    """What makes its tool pass over a skill."""
    if resource.document.refusal:
        return resource.document.refusal.message
    faults = (message for message, _ in (*_file_faults(resource), *_skill_faults(resource)))
    passed_over = ("skills.wrong_depth", "skills.wrong_file_name")
    return next((m for m in faults if m.code in passed_over or _refuses(resource, m.code)), None)


def _parses_on_retry(resource: Resource) -> bool:
    """Whether its tool reads broken YAML with quotes around each value that holds `: ` or starts with a mark."""
    lines = [_PROSE_VALUE.sub(r"\1 text", line) for line in resource.lines[: resource.body_start]]
    return resource.place.support.retries_yaml_quoted and frontmatter.parse(lines, resource.path).strict


def _refuses(resource: Resource, code: str) -> bool:
    """Whether its tool drops the resource for a fault of this code."""
    if resource.kind == "skills" and code in resource.place.support.refused_faults:
        return True
    return code in _REFUSED.get((resource.place.tool, resource.kind), ())


def _judged(resource: Resource, message: Message, line: int | None, path: Path) -> Problem:
    return Problem("error" if _refuses(resource, message.code) else "warning", message, path, line)


def _file_faults(resource: Resource) -> Iterator[Fault]:
    document, tool, place = resource.document, resource.tool_name, resource.place
    if document.encoding.name != "utf-8" or (document.stray_line and _refuses(resource, "skills.not_utf8")):
        yield Message("skills.not_utf8", tool=tool), document.stray_line or 1
    elif document.encoding.bom and _refuses(resource, "skills.bom"):
        yield Message("skills.bom", tool=tool), 1
    broken = resource.head.present and not resource.head.strict
    if broken and _refuses(resource, "skills.invalid_yaml") and not _parses_on_retry(resource):
        yield Message("skills.invalid_yaml", tool=tool), next((p.line for p in resource.head.problems), 1)
    flat = place.support.one_level_only and not (place.is_agents_plugin or resource.is_synced)
    one_level_only = place.instance or (flat and resource.kind == "skills")
    if one_level_only and resource.has_folder and resource.path.parent.parent != place.folder:
        yield Message("skills.wrong_depth", tool=tool, folder=place.folder), 1
    if not place.instance:
        return
    if len(document.text) > MAX_MAIN_CHARACTERS:
        yield Message("skills.too_long", count=len(document.text), limit=MAX_MAIN_CHARACTERS), 1
    if "metadata" in resource.head.data and not isinstance(resource.head.get("metadata"), dict):
        yield Message("skills.bad_metadata"), resource.head.line_of("metadata")


def _skill_faults(resource: Resource) -> Iterator[Fault]:
    head, name, description = resource.head, resource.declared_name, resource.description
    if resource.place.holds_commands:  # needs no frontmatter
        return
    if resource.path.name != SKILL_FILE:
        yield Message("skills.wrong_file_name", tool=resource.tool_name, expected=SKILL_FILE), 1
    if not head.present or (head.start and resource.place.support.needs_frontmatter_first):
        yield Message("skills.no_frontmatter"), 1
        return
    if not name:
        yield Message("skills.no_name"), head.line_of("name") or 1
    elif len(name) > MAX_LENGTH and _refuses(resource, "skills.long_name"):
        yield Message("skills.long_name", count=len(name), limit=MAX_LENGTH), head.line_of("name")
    elif not is_valid_name(name):
        yield Message("skills.bad_name", name=name), head.line_of("name")
    if name and name != resource.path.parent.name:
        yield (
            Message("skills.name_mismatch", name=name, folder=resource.path.parent.name),
            head.line_of("name"),
        )
    line = head.line_of("description") or 1
    by_hand_only = is_true(head.get("disable-model-invocation"))
    if not description:
        yield Message("skills.no_description"), line
    elif len(description) > MAX_DESCRIPTION:
        yield Message("skills.long_description", count=len(description), limit=MAX_DESCRIPTION), line
    elif not (wording.says_when(description) or head.text("when_to_use") or by_hand_only):
        yield Message("skills.no_trigger"), line
    metadata = head.get("metadata")
    has_priority = isinstance(metadata, dict) and "priority" in metadata
    if resource.place.instance and has_priority and resource.declared_priority is None:
        yield Message("skills.bad_priority"), head.line_of("metadata", "priority")


def _rule_faults(resource: Resource) -> Iterator[Fault]:
    head = resource.head
    if resource.is_agents_file:  # many rules and procedures in one file, by design
        return
    if resource.place.instance:
        if resource.path.name != RULE_FILE:
            yield Message("skills.wrong_file_name", tool=resource.tool_name, expected=f"<id>/{RULE_FILE}"), 1
        if not head.present:
            yield Message("skills.no_frontmatter"), 1
        elif not resource.declared_name:
            yield Message("skills.no_name"), 1
        elif not resource.description:
            yield Message("skills.no_description"), 1
    if resource.is_mdc_rule:
        if resource.path.suffix != ".mdc" and resource.path.name != RULE_FILE:
            yield Message("skills.wrong_file_name", tool=resource.tool_name, expected="*.mdc"), 1
        elif not (is_true(head.get("alwaysApply")) or head.get("globs") or resource.description):
            yield Message("skills.never_applied"), 1
    if first_step := wording.procedure_line(resource.lines, resource.body_start):
        yield Message("skills.rule_is_procedure"), first_step
    elif (length := len(resource.lines) - resource.body_start) > _LONG_RULE_LINES:
        yield Message("skills.long_rule", count=length), resource.body_start + 1


def _broken_references(resource: Resource, project: Path) -> Iterator[Fault]:
    seen: set[str] = set()
    for number, target in _references(resource):
        bases = (resource.path.parent, project, resource.place.folder.parent.parent)
        if target not in seen and not any(os.path.exists(base / target) for base in bases):
            yield Message("skills.broken_reference", target=target), number
        seen.add(target)


def _references(resource: Resource) -> Iterator[tuple[int, str]]:
    outside_code = dict(prose(resource.lines, resource.body_start))
    for number, line in enumerate(resource.lines[resource.body_start :], resource.body_start + 1):
        if "/" not in line and "](" not in line:
            continue
        fenced = number - 1 not in outside_code
        for link in () if fenced or "](" not in line else _LINK.finditer(_INLINE_CODE.sub("", line)):
            target = unquote((link[1] or link[2]).partition("#")[0]).removeprefix("./")
            if not _NOT_A_RELATIVE_PATH.search(target):
                yield number, target
        for target in _SUPPORT_PATH.findall(line) if resource.kind == "skills" else ():
            # In a code block, `scripts/x.sh` is often the project's, unless the skill has that folder.
            if not fenced or os.path.isdir(resource.path.parent / target.partition("/")[0]):
                yield number, target


def hazards(lines: Sequence[str]) -> Iterator[Fault]:
    yield from invisible_lines(lines)
    yield from ((Message("skills.secret"), number) for number in secret_lines(lines))
    for number, command in wording.destructive_commands(lines):
        yield Message("skills.destructive", command=command), number


def _support_problems(resource: Resource) -> Iterator[Problem]:
    names = {resource.name_of(path): path for path in resource.support_files}
    yield from resource.unread
    misplaced = [
        name
        for name in names
        if name.partition("/")[0] not in SUPPORT_FOLDERS and not _CUSTOMARY.fullmatch(name)
    ]
    if misplaced and resource.kind == "skills" and resource.place.instance:  # the standard allows any file
        message = Message("skills.misplaced_files", count=len(misplaced), names=", ".join(misplaced[:4]))
        yield _judged(resource, message, None, names[misplaced[0]])
    for name, path in names.items():
        signature = signature_of(path)
        if signature and signature.size > MAX_SUPPORT_BYTES:
            if resource.place.instance:
                yield _judged(resource, Message("skills.large_file", name=name), None, path)
        elif signature and path.suffix not in _NOT_SCANNED:
            yield from (_judged(resource, *fault, path) for fault in _hazards_in_file(path, signature))


@lru_cache(maxsize=8192)
def _hazards_in_file(path: Path, signature: Signature) -> tuple[Fault, ...]:
    """Remembered by signature, because the app checks again whenever any skill changes."""
    document = read_or_stand_in(path)
    return tuple(hazards(document.lines())) if document.encoding.certain else ()
