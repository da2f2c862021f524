"""The checklist. An error stops a draft from being published; a warning is for the person to weigh."""

import re
from collections.abc import Callable, Iterator
from datetime import date
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ustht_tui.library.cards.card import (
    DOMAINS,
    MAX_DESCRIPTION_LENGTH,
    STATUSES,
    TYPES,
    VERIFY_FIELDS,
    Card,
    utc_today,
)
from ustht_tui.library.names import is_kebab, is_valid_name
from ustht_tui.messages import Message, Problem, Severity
from ustht_tui.text.withheld import invisible_lines

SECTIONS = ("Trigger", "Fix", "Reuse Rule")
_COMMON = ("id", "type", "title", "description", "tags", "status", "context_cost", *VERIFY_FIELDS)
_V3_REQUIRED = ("name", *_COMMON, "produces", "created", "last_verified")
_FLAT_REQUIRED = (*_COMMON, "kind", "visibility")
_VISIBILITIES = ("public", "team", "private", "local-only")
_COSTS = ("low", "medium", "high")

_PLACEHOLDER = re.compile(r"[-*\s]*(?:todo|tbd|fixme|n/?a|none|\.{3}|…|待补充?|待定|无)?[.。\s]*", re.I)
_ONE_OFF = re.compile(
    r"\b(?:today|yesterday|this (?:morning|time|once)|last (?:night|week)|just now|one-off"
    r"|(?:pr|issue|ticket) ?#?\d+|commit [0-9a-f]{7,40}|on \d{4}-\d\d-\d\d)\b|今天|昨天|这次|本次|刚才|上周",
    re.I | re.A,
)
_EVERYWHERE = re.compile(
    r"[-*\s]*(?:always|any ?time|(?:any|every) task|as needed|总是|随时|任何时候)\W*", re.I
)
_PROVES_NOTHING = re.compile(
    r"(?:true|:|exit 0|echo(?: [\w\"' ]*)?|(?:check|see|make sure|verify)(?: that| if)? it works"
    r"|(?:it )?(?:works|should work)|looks (?:good|fine)|看看|看一下|没问题|能用)[.。]?",
    re.I,
)
_PRIVATE = re.compile(
    r"(?:(?<![\w.])/(?:home|Users)/|/mnt/[a-z]/Users/|[A-Z]:[\\/]+Users[\\/]+)"
    r"(?!(?:user|username|you|me|runner|linuxbrew|Shared|Public)\b)[\w.-]+"
    r"|(?<![\w.])(?:10\.\d{1,3}|192\.168|172\.(?:1[6-9]|2\d|3[01])|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7]))"
    r"\.\d{1,3}\.\d{1,3}(?![\w/]|\.\d)"
    r"|(?<![\w.+-])(?!git@)[\w.+-]{1,64}@(?!example\.)[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}\b"
    r"|(?<![\w.-])(?!host\.docker\.)[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}\.(?:internal|lan|corp|intranet)\b(?!\.\w)",
    re.A,
)
_PRIVATE_HINTS = ("/home/", "Users", "10.", "192.168", "172.", "100.", "@", ".int", ".lan", ".corp")


class Check(NamedTuple):
    title: Message
    problems: list[Problem]


def _at(card: Card, field: str, severity: Severity, code: str, **values: object) -> Problem:
    message = Message(code, field=".".join(card.keys(field)), **values)
    return Problem(severity, message, card.path, card.line_of(field))


def _schema(card: Card) -> Iterator[Problem]:
    for name in _FLAT_REQUIRED if card.flat else _V3_REQUIRED:
        if not (card.field(name) or card.listed(name)):
            yield _at(card, name, "error", "cards.field_missing")
    choices = {
        "type": DOMAINS if card.flat else TYPES,
        "status": (*STATUSES, "draft") if card.flat else STATUSES,
        "context_cost": _COSTS,
        **({"kind": ("card",), "visibility": _VISIBILITIES} if card.flat else {}),
    }
    for name, allowed in choices.items():
        if (value := card.field(name)) and value not in allowed:
            yield _at(card, name, "error", "cards.field_choice", value=value, choices=", ".join(allowed))
    if not is_valid_name(card.id):
        yield _at(card, "id", "error", "cards.field_id", value=card.id)
    if not card.flat:
        yield from _version_3(card)


def _version_3(card: Card) -> Iterator[Problem]:
    if len(card.description) > MAX_DESCRIPTION_LENGTH:
        length, limit = len(card.description), MAX_DESCRIPTION_LENGTH
        yield _at(card, "description", "error", "cards.field_long", length=length, limit=limit)
    if card.field("name") not in ("", card.id):
        yield _at(card, "name", "error", "cards.name_differs", id=card.id)
    if card.path.stem != card.id:
        yield _at(card, "id", "error", "cards.stem_differs", id=card.id)
    for key in card.head.data:
        if key not in ("name", "description", "metadata"):
            yield Problem("error", Message("cards.top_key", key=key), card.path, card.positions.line_of(key))
    metadata = card.head.get("metadata")
    for key, value in metadata.items() if isinstance(metadata, dict) else ():
        if isinstance(value, list | dict):
            yield _at(card, key, "error", "cards.field_not_text")


def _sections(card: Card) -> Iterator[Problem]:
    for name in SECTIONS:
        line, text = card.sections.get(name.lower(), (None, ""))
        if line is None:
            yield Problem("error", Message("cards.section_missing", section=name), card.path, card.head.end)
        elif len(text) < 40 and _PLACEHOLDER.fullmatch(text):
            yield Problem("error", Message("cards.section_empty", section=name), card.path, line)


def _dates(card: Card) -> Iterator[Problem]:
    today, days = utc_today(), {}
    for name in ("created", "last_verified"):
        if not (value := card.field(name)):
            continue
        if not _is_date(value):
            yield _at(card, name, "error", "cards.date_form", value=value)
        elif value > today:
            yield _at(card, name, "error", "cards.date_future", value=value, today=today)
        else:
            days[name] = value
    if len(days) == 2 and days["last_verified"] < days["created"]:
        yield _at(card, "last_verified", "warning", "cards.date_order")


def _is_date(text: str) -> bool:
    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False


def _trigger(card: Card) -> Iterator[Problem]:
    line, text = card.sections.get("trigger", (None, ""))
    if match := _ONE_OFF.search(text):
        yield Problem("warning", Message("cards.trigger_one_off", words=match[0]), card.path, line)
    elif len(text) < 40 and _EVERYWHERE.fullmatch(text):
        yield Problem("warning", Message("cards.trigger_vague"), card.path, line)


def _verify(card: Card) -> Iterator[Problem]:
    for name in VERIFY_FIELDS:
        value = card.field(name)
        if 0 < len(value) < 80 and (
            _PLACEHOLDER.fullmatch(value)
            or ((value != "true" or "command" in name) and _PROVES_NOTHING.fullmatch(value))
        ):
            yield _at(card, name, "warning", "cards.verify_vague", value=value)


def secrets_in(card: Card) -> Iterator[Problem]:
    for message, line in invisible_lines(card.lines):
        yield Problem("error", message, card.path, line)
    for line in card.secret_lines:
        yield Problem("error", Message("cards.secret"), card.path, line)


def _privacy(card: Card) -> Iterator[Problem]:
    text = "\n".join(card.lines)
    if not any(hint in text for hint in _PRIVATE_HINTS):
        return
    for index, line in enumerate(card.lines):
        # The source is never published.
        if index not in card.source_lines and (match := _PRIVATE.search(line)):
            yield Problem("warning", Message("cards.private", text=match[0]), card.path, index + 1)


class _Rule(NamedTuple):
    code: str
    find: Callable[[Card], Iterator[Problem]]
    drafts_only: bool = False  # publishing has settled it


_RULES = (
    _Rule("cards.check_schema", _schema),
    _Rule("cards.check_sections", _sections),
    _Rule("cards.check_dates", _dates),
    _Rule("cards.check_trigger", _trigger, drafts_only=True),
    _Rule("cards.check_verify", _verify, drafts_only=True),
    _Rule("cards.check_secrets", secrets_in, drafts_only=True),
    _Rule("cards.check_privacy", _privacy, drafts_only=True),
)
_checked: WeakKeyDictionary[Card, tuple[str, list[Problem]]] = WeakKeyDictionary()


def checklist(
    card: Card, *, draft: bool = True, summary_zh: Severity | None = None, strict_tags: bool = False
) -> list[Check]:
    """`summary_zh` is how much a missing Chinese summary matters in the library; its validator may check tags."""
    reading = [*card.document.problems(), *card.head.problems]
    if not card.head.present:
        unread = [] if card.document.refusal else [Problem("error", Message("cards.no_head"), card.path, 1)]
        return [
            Check(Message("cards.check_schema"), [*reading, *unread, *(secrets_in(card) if draft else ())])
        ]
    checks = [Check(Message(r.code), list(r.find(card))) for r in _RULES if draft or not r.drafts_only]
    if draft and not card.head.strict:  # a published card must load in every tool
        line = next((problem.line for problem in card.head.problems), 1)
        reading.append(Problem("error", Message("cards.not_strict"), card.path, line))
    if summary_zh and not card.field("summary_zh"):
        checks[0].problems.append(_at(card, "summary_zh", summary_zh, "cards.summary_zh"))
    if bad := ", ".join(tag for tag in card.listed("tags") if not is_kebab(tag)):
        severity: Severity = "error" if strict_tags else "warning"
        checks[0].problems.append(_at(card, "tags", severity, "cards.field_tags", value=bad))
    checks[0].problems[:0] = reading
    return checks


def problems_in(checks: list[Check]) -> list[Problem]:
    return [problem for check in checks for problem in check.problems]


def card_problems(card: Card) -> list[Problem]:
    """Leaves out `secrets_in`, which takes several times as long as reading the card."""
    today = utc_today()
    if _checked.get(card, ("",))[0] != today:
        _checked[card] = today, problems_in(checklist(card, draft=False))
    return list(_checked[card][1])


def summary_zh_demand(cards: list[Card], *, repository: bool) -> Severity | None:
    """A repository in which every card has one probably validates it; a plain folder never does."""
    readable = [card for card in cards if card.head.present]
    having = sum(bool(card.field("summary_zh")) for card in readable)
    if having * 2 <= len(readable):
        return None
    return "error" if repository and having == len(readable) else "warning"
