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

_LONGEST_SUBJECT = 100  # characters
_NUMBERING = re.compile(r"^(?:(?:\d+[.、)])+\d*|[一二三四五六七八九十]+、|ADR[- ]?\d+[:：.]?)\s*")


class Scope(NamedTuple):
    """What a heading, or a line that introduces a list, says about the text under it."""

    level: int = 0
    role: Role = "plain"
    lead: str = ""  # words without which that text would mean something else: "Never:"
    condition: str = ""  # where or when it holds: "In tests only:"
    inherited: bool = False  # the lead is from further up, and may not be meant for this text
    sentence: int = 0
    subject: str = ""  # what the text is about, for text that doesn't say so itself: "Test coverage:"
    introduced: bool = False  # the subject is a lead-in or a parent item, which the text continues
    task: str = ""  # the job that it is a step of: "Adding a provider:"
    choices: bool = False  # it lists what the project is built with
    checklist: bool = False  # its checkboxes are ticked anew for every change

    def worded(self, text: str, *, with_lead: bool) -> str:
        return joined(self.condition, self.lead if with_lead else "", text)


def joined(*parts: str) -> str:
    return "".join(part if part.endswith("：") else f"{part} " for part in parts if part).rstrip()


def is_title(words: str) -> bool:
    """So do a few words above a list, with no colon: "In tests", "Never"."""
    if len(words.split()) > 4 or words.endswith((".", "。")):
        return False
    turns = NEGATIVE.fullmatch(words.lower().replace("do not", "not")) or DISAPPROVES.search(words)
    return bool(turns or APPROVES.search(words) or (CONDITION.search(words) and not RULE.search(words)))


def under_heading(parent: Scope, level: int, text: str, words: str) -> Scope:
    words = words.rstrip(":：")
    role = role_of(words)
    if parent.role == "closed" and re.fullmatch(r"(?i)rules|guidelines|规则|规范", words):
        parent = parent._replace(role="plain", condition=parent.subject)  # how to keep the changelog
    # Several lines above a rule are seldom meant as one heading.
    if parent.role == "closed" or "\n" in text:
        return parent._replace(level=level)
    parent = about(parent, text, words, introduced=False) if level > 1 else parent
    if level == 1 and len(words.split()) > 3 and role != "binding":
        return about(
            Scope(level), text, words, introduced=False
        )  # a document's title, such as "Choose a licence for the SDK"
    role = "binding" if (level, role) == (1, "decided") else role
    scope = parent._replace(
        level=level, role=role or ("binding" if parent.role == "decided" else parent.role)
    )
    if NEGATIVE.search(words) and re.search(
        r"(?i)\bdo'?s? ?(?:and|vs\.?|&|/) ?do|always.*never|[与和]禁", words
    ):
        return scope._replace(lead="")  # "Dos and don'ts" doesn't say which an item is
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
    return scope._replace(subject=text if text.endswith((":", "：")) else f"{text}:", introduced=introduced)


def _under_title(scope: Scope, text: str, words: str) -> Scope:
    title = text if text.rstrip("*_").endswith((":", "：")) else f"{text}:"
    if NEGATIVE.search(words) or DISAPPROVES.search(words) or text.startswith(("❌", "🚫", "⛔")):
        is_list = scope.role == "plain" and ((scope.level != 1 and len(words.split()) <= 4) or text == title)
        return scope._replace(
            role="binding" if is_list else scope.role, lead=title, inherited=False, sentence=0
        )
    if APPROVES.search(words) or text.startswith("✅"):
        return scope._replace(lead="", inherited=False)
    if CONDITION.search(words) or CONDITION.search(text.strip("`")):
        return scope._replace(condition=joined(scope.condition, title), inherited=True)
    if scope.lead:  # only the reader can tell whether this title narrows the lead or ends it
        return scope._replace(lead=f"{scope.lead.rstrip(':：')} › {title}", inherited=True)
    return scope


def under_lead(scope: Scope, text: str, words: str, line: int) -> Scope:
    words = words.rstrip(":：")
    if ARGUMENT.search(f"{words}:"):
        return Scope(role="closed")
    decides = bool(RULE.search(words) or DECISION.search(words))
    role = role_of(words) if len(words) < 30 else None
    role = role or ("binding" if decides and scope.role == "plain" else scope.role)
    scope = scope._replace(role=role)
    scope = (
        about(scope, text, words, introduced=True)
        if not ANNOUNCES.search(words)
        else scope._replace(checklist=scope.checklist or bool(CHECKLIST.search(words)))
    )
    if decides and not ANNOUNCES.search(words) and not role_of(words):
        return scope._replace(lead=text, inherited=False, sentence=line)
    if ANNOUNCES.search(words) and not NEGATIVE.search(words) and not CONDITION.search(words):
        return scope
    return _under_title(scope, text, words)


def stands_alone(words: str, scope: Scope) -> bool:
    main = SUBORDINATE.split(words)[0]
    if scope.sentence and not NEGATIVE.fullmatch(scope.lead.rstrip(":：")) and CONDITION.search(scope.lead):
        return False  # "Before a release you must:" says when
    if RULE.search(main) and (NEGATIVE.search(main) or (scope.sentence and not NEGATIVE.search(scope.lead))):
        return True
    return bool(REMEDY.search(words) or (scope.inherited and OWN_ORDER.search(main)))
