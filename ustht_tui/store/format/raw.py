"""The lines of `raw/` and `ignored/`.

`raw/` is the inbox. A line reads `- [14:30] text | suggested-dim:rules`: a time *stamp*, the thought, and a
*suffix* that suggests where to file it. *The skill* is the agent's own scripts, which write these files too.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from ustht_tui.files.document import Document
from ustht_tui.files.encoding import without_strays
from ustht_tui.messages import Message, Problem
from ustht_tui.store.entry import NO_MARKS, UNDATED, Block, Entry, Status, too_long, warnings_of
from ustht_tui.store.format import shape as shapes
from ustht_tui.store.format import spans
from ustht_tui.store.format.dialect import DIALECTS, Dialect
from ustht_tui.store.format.names import GENERAL, valid_name
from ustht_tui.store.format.stamps import find_date, is_iso_date, read_stamp, take_stamp
from ustht_tui.text import markdown
from ustht_tui.text.patterns import regex

_MARKER = regex(r"\s*<!--\s*processed\s*-->\s*", re.IGNORECASE)
_SUFFIX = regex(r"\s*(?:suggested[-_ ]dim|待归入)\s*[:：]", re.IGNORECASE)
_ISO_LENGTH = len("2026-06-01")
_REASON_WINDOW = 40  # characters at a line's end
_FRONTMATTER_ENDS = {"---": ("---", "..."), "+++": ("+++",)}
_FRONTMATTER_KEY = regex(r"[\w\"'][^:=]{0,100}[:=]")
_STRAYS = {"prose": "stray_line", "table": "stray_line", "code": "stray_line", "unclosed": "unclosed"}


class RawName(NamedTuple):
    """What a file's name says. Sorting these puts a day's files in order."""

    day: str
    role: int
    number: int
    name: str

    @property
    def date(self) -> str | None:
        return None if self.day == UNDATED else self.day


# A file's role: captures by the skill, captures by ustht, the record of approved lines, ignored thoughts.
AGENT, OURS, RECORD, IGNORED = range(4)


@lru_cache(maxsize=8192)
def read_name(name: str) -> RawName:
    """The day, role and number that a file's name gives, however its date is spelled."""
    folder, _, stem = name[: -len(".md")].partition("/")
    role = _role_of(folder, stem)
    if len(stem) == _ISO_LENGTH and is_iso_date(stem):
        return RawName(stem, role, 1, name)
    has_ending = stem[_ISO_LENGTH:].startswith("-")
    is_iso = has_ending and stem[4] == stem[7] == "-"
    found = find_date(stem[:_ISO_LENGTH] if is_iso else stem)
    ending = ""
    if has_ending:
        ending = stem.removesuffix("-sorted")[_ISO_LENGTH:]
    if found and not ending:
        ending = found.rest
    day = UNDATED
    if found and found.date:
        day = found.date
    digits = re.search(r"\d{1,9}(?=\)?$)", ending)
    number = int(digits[0]) if digits else 1
    return RawName(day, role, number, name)


def _role_of(folder: str, stem: str) -> int:
    ending = stem.rpartition("-")[2]
    if folder == "ignored":
        return IGNORED
    if ending == "sorted":
        return RECORD
    if "-" in stem and re.fullmatch(r"u\d*", ending):
        return OURS
    return AGENT


def is_marker(line: str) -> bool:
    """Whether a line is `<!-- processed -->`."""
    return bool(_MARKER.fullmatch(line))


def is_processed(document: Document) -> bool:
    """Whether a file's first line marks it as processed."""
    return is_marker(re.split(r"[\r\n]", document.head(), maxsplit=1)[0])


class RawFile:
    """A file of `raw/` or `ignored/`, parsed.

    `strays` are lines that may be thoughts but can't be read as any. They keep the file from being marked as processed.
    """

    def __init__(self, document: Document, name: str) -> None:
        self.document = document
        self.name = read_name(name)
        lines = document.lines() if document.encoding.certain else []
        self.processed = self.name.role == RECORD or is_processed(document)
        if document.stray_line:
            lines = [without_strays(line) for line in lines]
        status: Status = "pending"
        if self.name.role == IGNORED:
            status = "ignored"
        elif self.processed:
            status = "sorted"
        self.entries, self.strays = parse(lines, Block(document.path, name), status)

    @property
    def problems(self) -> list[Problem]:
        found = [*self.document.problems(), *self.strays, *warnings_of(self.entries)]
        if not self.entries or self.name.date:
            return found
        in_name = find_date(self.document.path.stem)
        if in_name and not in_name.date:
            warning = Message("thoughts.ambiguous_date", text=self.document.path.name)
            found.append(Problem("warning", warning, self.document.path, 1))
        return found


def parse(lines: list[str], block: Block, status: Status) -> tuple[list[Entry], list[Problem]]:
    """The entries among a file's lines, and a problem for each line that can't be read as one."""
    file_date = date = read_name(block.name).date
    entries: list[Entry] = []
    strays: list[Problem] = []

    def stray(index: int, code: str, serious: bool = False) -> None:
        """Report a line that is no thought."""
        message = Message(f"thoughts.{code}", text=lines[index].strip()[:200])
        strays.append(Problem("error" if serious else "warning", message, block.path, index + 1))

    body = _frontmatter_end(lines)
    without_frontmatter = [""] * body + lines[body:]
    for kind, start, end in spans.scan(without_frontmatter, timed=True):
        if kind == "item":
            entry = _read_item(lines[start:end], date, status, block, start)
            if too_long(entry.text):
                stray(start, "entry_too_long", serious=True)
            elif entry.text:
                entries.append(entry)
        elif kind == "heading":
            found = find_date(lines[start])
            if found and not file_date:
                date = found.date
        elif kind == "conflict":
            stray(start, "conflict_marker", serious=True)
        elif kind == "prose" and _closes_last_entry(entries, lines[start], start):
            last = entries.pop()
            entries.append(_read_item(lines[last.offset : end], date, status, block, last.offset))
        elif kind == "prose" and split_suffix(lines[start])[1] is not None:
            entries.append(_read_item(lines[start:end], date, status, block, start))
        elif kind in _STRAYS:
            stray(start, _STRAYS[kind])
    return [entry for entry in entries if entry.text], strays


def _frontmatter_end(lines: list[str]) -> int:
    """The position after the frontmatter, or 0 if there is none.

    It may follow the processed marker. A block between two `---` that holds a captured thought is no frontmatter.
    """
    start = next((at for at, line in enumerate(lines) if line.strip() and not is_marker(line)), len(lines))
    if start == len(lines):
        return 0
    opener = lines[start].rstrip()
    if opener not in _FRONTMATTER_ENDS:
        return 0
    has_key = False
    for at in range(start + 1, len(lines)):
        line = lines[at].rstrip()
        if line in _FRONTMATTER_ENDS[opener]:
            return at + 1
        has_key = has_key or bool(_FRONTMATTER_KEY.match(line))
        is_captured = take_stamp(markdown.split_bullet(line)[1])[0] or split_suffix(line)[1] is not None
        if is_captured or spans.is_conflict(line) or not (has_key or line[:1] in "#"):
            break
    return 0


def _closes_last_entry(entries: list[Entry], line: str, index: int) -> bool:
    """Whether an unindented line is the wrapped end of the entry above: it has the suffix that the entry lacks."""
    if not entries:
        return False
    last = entries[-1]
    if last.offset + last.length != index or last.dimension or last.marks is not NO_MARKS:
        return False
    return bool(split_suffix(line)[1]) and not too_long(line)


def _read_item(lines: list[str], date: str | None, status: Status, block: Block, offset: int) -> Entry:
    """Make an entry of a list item's lines: its time, text, suffix, reason for being ignored, and marks."""
    line = lines[0]
    marks = NO_MARKS
    stamp = None
    if line[:3] == "- [" and line[8:10] == "] ":  # the usual `- [14:30] `, read without a pattern
        stamp = read_stamp(line[3:8])
        text = line[10:].strip()
    if not stamp:
        stamp, text = take_stamp(re.sub(r"^\[[ xX]\]\s+", "", markdown.split_bullet(line)[1]))
    following = lines[1:]
    if status == "ignored":
        text, reason = _split_reason(text)
        if reason is None and following:
            following[-1], reason = _split_reason(following[-1])
        # The skill's `ignore --last` puts the time of ignoring before the whole raw line.
        bullet, rest = markdown.split_bullet(text)
        if reason in ("last", None) and bullet:
            inner_stamp, inner_text = take_stamp(rest)
            if inner_stamp:
                stamp = inner_stamp
                text = inner_text
        marks = marks._replace(reason=reason, until=stamp.until if stamp else None)
    text, suggested = split_suffix(text)
    if suggested is None and following:
        following[-1], suggested = split_suffix(following[-1])
    dimension = valid_name(suggested) if suggested else None
    if suggested and not dimension:
        marks = marks._replace(warning=Message("thoughts.bad_suffix", name=suggested[:200]))
    if text.endswith("-->"):
        text, shape = shapes.read(text)
        if shape is not shapes.PLAIN:
            marks = marks._replace(shape=shape)
    if following and "".join(following).strip():
        text = spans.join_text(text, following)
    time = None
    if stamp:
        date = stamp.date or date
        time = stamp.time
    return Entry(text, date, time, dimension, status, block, offset, len(lines), marks)


def split_suffix(text: str) -> tuple[str, str | None]:
    """Part a text from the dimension that its last `| suggested-dim:` names, if any.

    If more than one word follows that label, it is taken as part of the sentence, and nothing is split off.
    """
    bar = max(text.rfind("|"), text.rfind("｜"))
    match = bar >= 0 and _SUFFIX.match(text, bar + 1)
    if not match:
        return text, None
    suggested = text[match.end() :].strip()
    if len(suggested.split()) > 1:
        return text, None
    return text[:bar].rstrip(), suggested.rstrip("。")


def _split_reason(text: str) -> tuple[str, str | None]:
    """Part an ignored text from its ending, such as "(ignored in triage)", which is returned as a reason."""
    opening = max(text.rfind("(", -_REASON_WINDOW), text.rfind("（", -_REASON_WINDOW))
    said = text[opening + 1 :].rstrip()
    if opening >= 0 and said.endswith((")", "）")):
        for dialect in DIALECTS.values():
            for reason, ending in dialect.reasons.items():
                if said[:-1].strip().lower() == ending.strip()[1:-1]:
                    return text[:opening].rstrip(), reason
    return text, None


def render(
    text: str,
    time: str | None,
    dimension: str | None,
    dialect: Dialect,
    reason: str = "",
    shape: shapes.Shape = shapes.PLAIN,
) -> list[str]:
    """Spell a thought as a raw line. It is always one line, since the skill's sortin would drop any other."""
    text = shapes.spell(text, shape)
    if not dimension and ("|" in text or "｜" in text) and _SUFFIX.search(" ".join(text.split())):
        dimension = GENERAL  # or a part of the text would be read as the suffix
    if not time and (text[:1] in "[［【*`" or markdown.is_rule(f"- {text}")):
        time = "00:00"  # or the start of the text could be read as the stamp
    if reason == "last" and markdown.TYPED_BULLET.match(text):
        # Or the text could be read as a whole raw line, which is how the skill writes these.
        reason = "triage"
    stamp = f"[{time}] " if time else ""
    suffix = f" | {dialect.suffix}:{dimension}" if dimension else ""
    return [f"- {stamp}{text}{suffix}{dialect.reasons.get(reason, '')}"]
