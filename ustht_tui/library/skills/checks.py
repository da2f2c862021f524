"""Checks on one skill or rule. A fault is an error only where the resource's own tool would refuse it.

A *resource* is a skill or rule, and its *tool* is the program that loads it: a coding agent, or the framework
DeterminFlow. `place.instance` is set only for the latter. *Support files* lie beside the main file.
"""

import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from ustht_tui.agents.loading.readers import cut_warning
from ustht_tui.agents.registry import KNOWN_AGENTS
from ustht_tui.agents.skills import UNDISCOVERABLE
from ustht_tui.files.document import Signature, signature_of
from ustht_tui.library import frontmatter
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.asides import asides
from ustht_tui.library.instructions.reach import absent
from ustht_tui.library.names import MAX_LENGTH, is_valid_name
from ustht_tui.library.skills.places import OTHER, system_folders
from ustht_tui.library.skills.resource import (
    MAX_DESCRIPTION,
    MAX_MAIN_CHARACTERS,
    MAX_SUPPORT_BYTES,
    RULE_FILE,
    SKILL_FILE,
    SUPPORT_FOLDERS,
    Resource,
)
from ustht_tui.library.tree import is_foreign
from ustht_tui.library.weight import as_hint
from ustht_tui.messages import Message, Problem, Severity
from ustht_tui.text.invisible import find_invisible
from ustht_tui.text.markdown import prose
from ustht_tui.text.secret_samples import real_secret_lines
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

_NEVER_FOUND = ("skills.wrong_depth", "skills.wrong_file_name")  # the tool doesn't look for such a file

_LONG_RULE_LINES = 200
_BITS_IN_A_LETTER = 7
_MAX_NAMES_SHOWN = 4
_NOT_SCANNED = (".xsd", ".svg", ".map", ".lock", ".ttf", ".otf", ".woff2", ".png", ".jpg", ".gif", ".pdf")
_SKILL_NAME = re.compile(r"[a-z0-9-]+")
_MENTIONS_IN_A_GUIDE = 5  # of SKILL.md, in a skill on writing skills, whose paths are examples
# Files that are expected outside the support folders.
_CUSTOMARY = re.compile(r"(?i)(licen[cs]e|readme|notice|changelog)[^/]*|\..*|agents/openai\.yaml")
_LINK = re.compile(r"(?<!\\)\[[^\[\]]*\]\((?:<(?P<bracketed>[^<>]+)>|(?P<bare>[^()\s]+))[^()]*\)")
# An unquoted YAML value that holds `: ` or starts with a mark. Group 1 is its key.
_PROSE_VALUE = re.compile(r"""^([^:]+:)\s+(?![|>'"\s])(?:[\[{@`].*|.*:\s.*)""")
_INLINE_CODE = re.compile(r"`[^`]*`")
_SUPPORT_PATH = re.compile(
    rf"(?<![\w/.~$-])(?:\./)?((?:{'|'.join(SUPPORT_FOLDERS)})/[\w./-]*\.[A-Za-z0-9]+)(?![\w/*{{<-])", re.ASCII
)
_MAY_BE_ABSENT = re.compile(
    r"(?i)\b(?:examples?\**[:,]|e\.g\.|such as|would be|if (?:present|it exists|available)|check if)"
    r"|例如|比如|示例[:：]"
)
# A file that the text has the agent write.
_WRITTEN_FILE = re.compile(
    r"(?: >>? |\b(?i:create|generate|(?:write|save)(?: it)? to):? |创建|新建|生成|写入|保存到)[ `\[]{0,3}([\w./-]+)",
    re.ASCII,
)
_CHANGES_FOLDER = re.compile(r"\bcd ")
_NOT_A_RELATIVE_PATH = re.compile(r"^([a-zA-Z][\w+.-]*:|[#/~])|[${}<>*\\]|^[^./]*$|^\.\w")

Fault = tuple[Message, int | None]  # what is wrong, and on which line


def check(resource: Resource, project: Path) -> list[Problem]:
    """Run every check that needs only this skill or rule. The main file's problems come before the support files'."""
    if any(resource.path.is_relative_to(resource.place.folder / name) for name in system_folders()):
        return []  # the agent's own, and not the person's to mend
    problems = list(resource.document.problems())
    if any(problem.severity == "error" for problem in problems):
        return problems
    faults = list(_file_faults(resource))
    if resource.kind == "skills":
        faults += _skill_faults(resource)
    else:
        faults += _rule_faults(resource)
    if not resource.body.strip():
        faults.append((Message("skills.empty_body"), max(1, resource.body_start)))
    if _is_at_wrong_depth(resource) and not resource.place.instance and _is_inside_a_skill(resource):
        faults = [(message, line) for message, line in faults if message.code != "skills.wrong_depth"]
    problems += [_problem(resource, message, line, resource.path) for message, line in faults]
    if resource.is_agents_file:
        cut = cut_problem(resource.path, project)
        if cut:
            problems.append(cut)
    if not resource.is_mdc_rule:  # their own editor writes `globs: *.ts`, which isn't YAML
        problems += [problem._replace(severity="warning") for problem in resource.head.problems]
    problems += check_text(resource, project)
    problems.sort(key=lambda problem: (problem.severity, problem.line or 0))
    return [*problems, *_support_problems(resource)]


def check_text(resource: Resource, project: Path) -> list[Problem]:
    """Warn of references to missing files, and of `hazards`, in the main file."""
    broken = _broken_references(resource, project)
    problems = [Problem("warning", message, resource.path, line) for message, line in broken]
    return [*problems, *_hazard_problems(resource.lines, resource.path)]


def cut_problem(path: Path, project: Path) -> Problem | None:
    """A warning if an agent cuts this instruction file short; a hint if no such agent is used here."""
    problem = cut_warning(path)
    if not problem or is_foreign(path, project):
        return None
    cutting = {tool for tool, agent in KNOWN_AGENTS.items() if agent.cuts_instructions}
    if cutting <= absent(project):
        return as_hint(problem)
    return problem


def why_dropped(resource: Resource) -> Message | None:
    """Return the first fault that keeps a skill's tool from loading it, if any."""
    if resource.document.refusal:
        return resource.document.refusal.message
    for message, _ in (*_file_faults(resource), *_skill_faults(resource)):
        if message.code in _NEVER_FOUND or _refuses(resource, message.code):
            return message
    return None


def _parses_on_retry(resource: Resource) -> bool:
    """Whether its tool would still read this invalid YAML.

    Some tools try again after quoting each value that holds `: ` or starts with a special character.
    """
    lines = [_PROSE_VALUE.sub(r"\1 text", line) for line in resource.lines[: resource.body_start]]
    return resource.place.support.retries_yaml_quoted and frontmatter.parse(lines, resource.path).strict


def _refuses(resource: Resource, code: str) -> bool:
    """Whether its tool drops the resource for a fault of this code."""
    if resource.kind == "skills" and code in resource.place.support.refused_faults:
        return True
    return code in _REFUSED.get((resource.place.tool, resource.kind), ())


def _problem(resource: Resource, message: Message, line: int | None, path: Path) -> Problem:
    """Make a fault an error if the resource's tool drops it for that, and otherwise a warning."""
    severity: Severity = "error" if _refuses(resource, message.code) else "warning"
    return Problem(severity, message, path, line)


def _is_inside_a_skill(resource: Resource) -> bool:
    """Whether it lies in another skill's folder, which reads or installs it."""
    above = resource.path.parent.parents
    return any(
        os.path.exists(folder / SKILL_FILE)
        for folder in above
        if folder.is_relative_to(resource.place.folder)
    )


def _file_faults(resource: Resource) -> Iterator[Fault]:
    """Check what skills and rules have in common: the main file's encoding, YAML, place and size."""
    document = resource.document
    head = resource.head
    tool = resource.tool_name
    if document.encoding.name != "utf-8" or (document.stray_line and _refuses(resource, "skills.not_utf8")):
        yield Message("skills.not_utf8", tool=tool), document.stray_line or 1
    elif document.encoding.bom and _refuses(resource, "skills.bom"):
        yield Message("skills.bom", tool=tool), 1
    is_bad_yaml = head.present and not head.strict
    if is_bad_yaml and _refuses(resource, "skills.invalid_yaml") and not _parses_on_retry(resource):
        line = next((problem.line for problem in head.problems), 1)
        yield Message("skills.invalid_yaml", tool=tool), line
    if _is_at_wrong_depth(resource):
        yield Message("skills.wrong_depth", tool=tool, folder=resource.place.folder), 1
    if not resource.place.instance:
        return
    if len(document.text) > MAX_MAIN_CHARACTERS:
        yield Message("skills.too_long", count=len(document.text), limit=MAX_MAIN_CHARACTERS), 1
    if "metadata" in head.data and not isinstance(head.get("metadata"), dict):
        yield Message("skills.bad_metadata"), head.line_of("metadata")


def _is_at_wrong_depth(resource: Resource) -> bool:
    """Whether its tool looks only one folder deep, and the resource's folder lies elsewhere."""
    place = resource.place
    if not resource.has_folder or resource.path.parent.parent == place.folder:
        return False
    if place.instance:
        return True
    if place.is_agents_plugin or resource.is_synced:
        return False
    return resource.kind == "skills" and place.support.one_level_only


def _skill_faults(resource: Resource) -> Iterator[Fault]:
    """Check a skill's file name and frontmatter."""
    head = resource.head
    if resource.place.holds_commands:  # needs no frontmatter
        return
    if resource.path.name != SKILL_FILE:
        yield Message("skills.wrong_file_name", tool=resource.tool_name, expected=SKILL_FILE), 1
    if not head.present or (resource.has_late_frontmatter and resource.place.support.needs_frontmatter_first):
        yield Message("skills.no_frontmatter"), 1
        return
    yield from _name_faults(resource)
    yield from _description_faults(resource)
    metadata = head.get("metadata")
    has_priority = isinstance(metadata, dict) and "priority" in metadata
    if resource.place.instance and has_priority and resource.declared_priority is None:
        yield Message("skills.bad_priority"), head.line_of("metadata", "priority")


def _name_faults(skill: Resource) -> Iterator[Fault]:
    """Check that a skill has a valid name, which is also its folder's."""
    name = skill.declared_name
    line = skill.head.line_of("name")
    if not name:
        yield Message("skills.no_name"), line or 1
        return
    if len(name) > MAX_LENGTH and _refuses(skill, "skills.long_name"):
        yield Message("skills.long_name", count=len(name), limit=MAX_LENGTH), line
    elif not is_valid_name(name):
        yield Message("skills.bad_name", name=name), line
    folder = skill.path.parent.name
    if name != folder:
        yield Message("skills.name_mismatch", name=name, folder=folder), line


def _description_faults(skill: Resource) -> Iterator[Fault]:
    """Check that a skill has a description that is not too long."""
    description = skill.description
    line = skill.head.line_of("description") or 1
    if not description:
        yield Message("skills.no_description"), line
    elif len(description) > MAX_DESCRIPTION:
        yield Message("skills.long_description", count=len(description), limit=MAX_DESCRIPTION), line


def _rule_faults(resource: Resource) -> Iterator[Fault]:
    """Check a rule's file name and frontmatter, and that it is not very long."""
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
        if resource.path.stem.upper() == "README":  # it is for people
            return
        if resource.path.suffix != ".mdc" and resource.path.name != RULE_FILE:
            yield Message("skills.wrong_file_name", tool=resource.tool_name, expected="*.mdc"), 1
        elif not (resource.is_set("alwaysApply") or head.get("globs") or resource.description):
            yield Message("skills.never_applied"), 1
    length = len(resource.lines) - resource.body_start
    if length > _LONG_RULE_LINES:
        yield Message("skills.long_rule", count=length), resource.body_start + 1


def _broken_references(resource: Resource, project: Path) -> Iterator[Fault]:
    """Report, once each, the paths that exist neither beside the resource nor from its project's root."""
    if resource.body.count("SKILL.md") - resource.body.count("/SKILL.md") >= _MENTIONS_IN_A_GUIDE:
        return
    above_tool_folder = resource.place.folder.parent.parent
    bases = (resource.path.parent, project, above_tool_folder)
    missing: dict[str, int] = {}  # with its first line
    for number, target in _references(resource):
        if any(os.path.exists(base / target) for base in bases):
            continue
        if _is_another_skills(resource, target, resource.lines[number - 1]):
            continue
        if not _may_be_elsewhere(resource, target, project):
            missing.setdefault(target, number)
    if not missing:
        return
    made_later = {name.strip("./") for name in _WRITTEN_FILE.findall(resource.body)}
    left_out = asides(resource.lines)
    for target, number in missing.items():
        is_aside = number - 1 in left_out and not target.startswith("references/")
        if not is_aside and target.strip("./") not in made_later:
            yield Message("skills.broken_reference", target=target), number


def _is_another_skills(resource: Resource, target: str, line: str) -> bool:
    """Whether the line names a skill, beside this one, that has the file."""
    skills = resource.path.parent.parent
    return any(os.path.exists(skills / word / target) for word in _SKILL_NAME.findall(line))


def _may_be_elsewhere(resource: Resource, target: str, project: Path) -> bool:
    """Whether the path leads beside the project, which a checkout needn't have, or may be a subproject's script."""
    folder = resource.path.parent
    if target.startswith("scripts/") and not os.path.isdir(folder / "scripts"):
        return os.path.isdir(project / "scripts") or bool(_CHANGES_FOLDER.search(resource.body))
    linked = Path(os.path.normpath(folder / target))
    return resource.path.is_relative_to(project) and not linked.is_relative_to(project)


def _references(resource: Resource) -> Iterator[tuple[int, str]]:
    """Find the relative paths in the body, with their lines from 1: links, and a skill's support files."""
    outside_code = dict(prose(resource.lines, resource.body_start))
    for index in range(resource.body_start, len(resource.lines)):
        line = resource.lines[index]
        if _MAY_BE_ABSENT.search(line):
            continue
        in_code = index not in outside_code
        if "](" in line and not in_code:
            for target in _relative_links(line):
                yield index + 1, target
        if "/" in line and resource.kind == "skills" and not resource.place.holds_commands:
            for target in _SUPPORT_PATH.findall(line):
                # In a code block, `scripts/x.sh` is often the project's, unless the skill has that folder.
                if not in_code or os.path.isdir(resource.path.parent / target.partition("/")[0]):
                    yield index + 1, target


def _relative_links(line: str) -> Iterator[str]:
    """Find the destinations of a line's markdown links, outside inline code, that are relative paths."""
    for link in _LINK.finditer(_INLINE_CODE.sub("", line)):
        destination = link["bracketed"] or link["bare"]
        target = unquote(destination.partition("#")[0]).removeprefix("./")
        if not _NOT_A_RELATIVE_PATH.search(target):
            yield target


def hazards(lines: Sequence[str]) -> Iterator[Fault]:
    """Find invisible characters and secrets."""
    yield from invisible_lines(lines)
    for number in secret_lines(lines):
        yield Message("skills.secret"), number


def _hazard_problems(lines: Sequence[str], path: Path) -> Iterator[Problem]:
    """The `hazards` as warnings. A secret that may be a sample is a hint, and so are a few pasted zero-widths."""
    real = None
    for message, line in hazards(lines):
        problem = Problem("warning", message, path, line)
        if message.code == "skills.secret":
            if real is None:
                real = real_secret_lines(lines, path)
            if line not in real:
                problem = as_hint(problem)
        elif line and _hides_nothing(lines[line - 1]):
            problem = as_hint(problem)
        yield problem


def _hides_nothing(line: str) -> bool:
    """Whether its invisible characters are only zero-width ones, and too few to spell a letter."""
    hidden = "".join(line[start:end] for start, end in find_invisible(line))
    return len(hidden) < _BITS_IN_A_LETTER and not hidden.strip("\u200b\u200c\u200d\u2060\ufeff")


def _support_problems(resource: Resource) -> Iterator[Problem]:
    """Report the support files that can't be read, are misplaced or too large, or have `hazards`."""
    paths = {resource.name_of(path): path for path in resource.support_files}
    yield from resource.unread
    if resource.kind == "skills" and resource.place.instance:  # the standard itself allows any file
        misplaced = [name for name in paths if _is_misplaced(name)]
        if misplaced:
            shown = ", ".join(misplaced[:_MAX_NAMES_SHOWN])
            message = Message("skills.misplaced_files", count=len(misplaced), names=shown)
            yield _problem(resource, message, None, paths[misplaced[0]])
    for name, path in paths.items():
        signature = signature_of(path)
        if not signature:
            continue
        if signature.size > MAX_SUPPORT_BYTES:
            if resource.place.instance:
                yield _problem(resource, Message("skills.large_file", name=name), None, path)
        elif path.suffix not in _NOT_SCANNED:
            yield from _hazards_in_file(path, signature)


def _is_misplaced(name: str) -> bool:
    """Whether a support file lies outside the support folders, without being a README or the like."""
    return name.partition("/")[0] not in SUPPORT_FOLDERS and not _CUSTOMARY.fullmatch(name)


@lru_cache(maxsize=8192)
def _hazards_in_file(path: Path, signature: Signature) -> tuple[Problem, ...]:
    """Scan a text file. Cached by its signature, because the app checks again whenever any skill changes."""
    document = read_or_stand_in(path)
    if not document.encoding.certain:
        return ()
    return tuple(_hazard_problems(document.lines(), path))
