"""What the headings and lead-ins above a text add to its meaning."""

import re
from typing import NamedTuple

from ustht_tui.text.documents.cues import (
    ANNOUNCES,
    ARGUMENT,
    CHECKLIST,
    CHOICE,
    DECISION,
    GENERIC,
    OWN_ORDER,
    REMEDY,
    RULE,
    SUBORDINATE,
    TASK,
    Role,
    role_of,
)
from ustht_tui.text.leads import APPROVES, CONDITION, DISAPPROVES, NEGATIVE
from ustht_tui.text.patterns import regex

_LONGEST_SUBJECT = 100  # characters
_LONGEST_TITLE = 30
_DOS_AND_DONTS = regex(r"(?i)\bdo'?s? ?(?:and|vs\.?|&|/) ?do|always.*never|[与和]禁")
_NUMBERING = regex(r"^(?:(?:\d+[.、)])+\d*|[一二三四五六七八九十]+、|ADR[- ]?\d+[:：.]?)\s*")


class Scope(NamedTuple):
    """What a heading, or a line that introduces a list, says about the text under it."""

    level: int = 0
    role: Role = "plain"
    lead: str = ""  # words without which that text would mean something else: "Never:"
    condition: str = ""  # where or when it holds: "In tests only:"
    inherited: bool = False  # the lead is from further up, and may not be meant for this text
    sentence: int = 0  # the line of the lead, if that is a sentence which the text completes
    subject: str = ""  # what the text is about, for text that doesn't say so itself: "Test coverage:"
    introduced: bool = False  # the subject is a lead-in or a parent item, which the text continues
    task: str = ""  # the job that it is a step of: "Adding a provider:"
    choices: bool = False  # it lists what the project is built with
    checklist: bool = False  # its checkboxes are ticked anew for every change

    def worded(self, text: str, *, with_lead: bool) -> str:
        """The text after its condition, and after its lead if that is wanted."""
        if with_lead:
            return joined(self.condition, self.lead, text)
        return joined(self.condition, text)


def joined(*parts: str) -> str:
    """Join the parts with spaces, but for after a Chinese colon."""
    text = ""
    for part in filter(None, parts):
        text += part
        if not part.endswith("："):
            text += " "
    return text.rstrip()


def is_title(words: str) -> bool:
    """Whether a few words above a list serve as its title, though they have no colon: "In tests", "Never"."""
    if len(words.split()) > 4 or words.endswith((".", "。")):
        return False
    turns = NEGATIVE.fullmatch(words.lower().replace("do not", "not")) or DISAPPROVES.search(words)
    return bool(turns or APPROVES.search(words) or (CONDITION.search(words) and not RULE.search(words)))


def under_heading(parent: Scope, level: int, text: str, words: str) -> Scope:
    """The scope of a section. `text` is its heading as written, and `words` is that without markup."""
    words = words.rstrip(":：")
    role = role_of(words)
    if parent.role == "closed" and re.fullmatch(r"(?i)rules|guidelines|规则|规范", words):
        parent = parent._replace(role="plain", condition=parent.subject)  # how to keep the changelog
    # Several lines above a rule are seldom meant as one heading.
    if parent.role == "closed" or "\n" in text:
        return parent._replace(level=level)
    if level > 1:
        parent = about(parent, text, words, introduced=False)
    elif len(words.split()) > 3 and role != "binding":  # a document's title: "Choose a licence for the SDK"
        return about(Scope(level), text, words, introduced=False)
    if level == 1 and role == "decided":
        role = "binding"
    if not role:
        role = "binding" if parent.role == "decided" else parent.role
    scope = parent._replace(level=level, role=role)
    if NEGATIVE.search(words) and _DOS_AND_DONTS.search(words):
        return scope._replace(lead="")  # such a title doesn't say which an item is
    if level > 1 and TASK.search(_NUMBERING.sub("", words)) and not NEGATIVE.search(words):
        return scope._replace(task=scope.subject)
    return _under_title(scope, text, words)


def about(scope: Scope, text: str, words: str, *, introduced: bool) -> Scope:
    """The scope of what stands under this heading, lead-in or item."""
    scope = scope._replace(
        choices=scope.choices or bool(CHOICE.search(words)),
        checklist=bool(CHECKLIST.search(words)) or (introduced and scope.checklist),
    )
    text = _NUMBERING.sub("", re.sub(r"^\*\*([^*]+)\*\*([:：]?)$", r"\1\2", text)).rstrip(".。")
    if len(text) > _LONGEST_SUBJECT or GENERIC.fullmatch(_NUMBERING.sub("", words)):
        return scope
    if not text.endswith((":", "：")):
        text += ":"
    return scope._replace(subject=text, introduced=introduced)


def _under_title(scope: Scope, text: str, words: str) -> Scope:
    """Apply a title that turns its text round, turns it back, or limits where it holds."""
    title = text
    if not text.rstrip("*_").endswith((":", "：")):
        title += ":"
    if NEGATIVE.search(words) or DISAPPROVES.search(words) or text.startswith(("❌", "🚫", "⛔")):
        is_list = scope.role == "plain" and ((scope.level != 1 and len(words.split()) <= 4) or text == title)
        if is_list:
            scope = scope._replace(role="binding")
        return scope._replace(lead=title, inherited=False, sentence=0)
    if APPROVES.search(words) or text.startswith("✅"):
        return scope._replace(lead="", inherited=False)
    if CONDITION.search(words) or CONDITION.search(text.strip("`")):
        return scope._replace(condition=joined(scope.condition, title), inherited=True)
    if scope.lead:  # only the reader can tell whether this title narrows the lead or ends it
        return scope._replace(lead=f"{scope.lead.rstrip(':：')} › {title}", inherited=True)
    return scope


def under_lead(scope: Scope, text: str, words: str, line: int) -> Scope:
    """The scope of the list that this line introduces."""
    words = words.rstrip(":：")
    if ARGUMENT.search(f"{words}:"):
        return Scope(role="closed")
    decides = bool(RULE.search(words) or DECISION.search(words))
    announces = ANNOUNCES.search(words)
    role = role_of(words)
    if role and len(words) < _LONGEST_TITLE:
        scope = scope._replace(role=role)
    elif decides and scope.role == "plain":
        scope = scope._replace(role="binding")
    if not announces:
        scope = about(scope, text, words, introduced=True)
    elif CHECKLIST.search(words):
        scope = scope._replace(checklist=True)
    if decides and not announces and not role:
        return scope._replace(lead=text, inherited=False, sentence=line)
    if announces and not NEGATIVE.search(words) and not CONDITION.search(words):
        return scope
    return _under_title(scope, text, words)


def stands_alone(words: str, scope: Scope) -> bool:
    """Whether an item gives its own order, and so means the same without the lead above it."""
    main = SUBORDINATE.split(words)[0]
    if scope.sentence and not NEGATIVE.fullmatch(scope.lead.rstrip(":：")) and CONDITION.search(scope.lead):
        return False  # "Before a release you must:" says when
    if RULE.search(main) and (NEGATIVE.search(main) or (scope.sentence and not NEGATIVE.search(scope.lead))):
        return True
    return bool(REMEDY.search(words) or (scope.inherited and OWN_ORDER.search(main)))
