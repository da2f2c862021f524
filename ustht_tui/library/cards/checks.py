"""The checks on a card or draft. An error stops a draft from being published; a warning is for the person to weigh.

A card's frontmatter has one of two *shapes*: version 3, with most fields under `metadata`, or flat.
"""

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
_SHORT_SECTION = 40  # characters; a longer section is never a placeholder, or vague
_SHORT_FIELD = 80  # the same for a field

_PLACEHOLDER = re.compile(r"[-*\s]*(?:todo|tbd|fixme|n/?a|none|\.{3}|…|待补充?|待定|无)?[.。\s]*", re.I)
# Words that tie a trigger to one occasion.
_ONE_OFF = re.compile(
    r"\b(?:today|yesterday|this (?:morning|time|once)|last (?:night|week)|just now|one-off"
    r"|(?:pr|issue|ticket) ?#?\d+|commit [0-9a-f]{7,40}|on \d{4}-\d\d-\d\d)\b|今天|昨天|这次|本次|刚才|上周",
    re.I | re.A,
)
# A trigger that fits every task.
_EVERYWHERE = re.compile(
    r"[-*\s]*(?:always|any ?time|(?:any|every) task|as needed|总是|随时|任何时候)\W*", re.I
)
# A check that can't fail.
_PROVES_NOTHING = re.compile(
    r"(?:true|:|exit 0|echo(?: [\w\"' ]*)?|(?:check|see|make sure|verify)(?: that| if)? it works"
    r"|(?:it )?(?:works|should work)|looks (?:good|fine)|看看|看一下|没问题|能用)[.。]?",
    re.I,
)
# Someone's home folder, a private IP address, an email address, or an internal host name.
_PRIVATE = re.compile(
    r"(?:(?<![\w.])/(?:home|Users)/|/mnt/[a-z]/Users/|[A-Z]:[\\/]+Users[\\/]+)"
    r"(?!(?:user|username|you|me|runner|linuxbrew|Shared|Public)\b)[\w.-]+"
    r"|(?<![\w.])(?:10\.\d{1,3}|192\.168|172\.(?:1[6-9]|2\d|3[01])|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7]))"
    r"\.\d{1,3}\.\d{1,3}(?![\w/]|\.\d)"
    r"|(?<![\w.+-])(?!git@)[\w.+-]{1,64}@(?!example\.)[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}\b"
    r"|(?<![\w.-])(?!host\.docker\.)[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}\.(?:internal|lan|corp|intranet)\b(?!\.\w)",
    re.A,
)
# Every match has one of these, and looking for them first is much quicker.
_PRIVATE_HINTS = ("/home/", "Users", "10.", "192.168", "172.", "100.", "@", ".int", ".lan", ".corp")


class Check(NamedTuple):
    """One line of the checklist, with what it found."""

    title: Message
    problems: list[Problem]


def _field_problem(card: Card, field: str, severity: Severity, code: str, **values: object) -> Problem:
    """A problem on a field's line. Its message names the field as the card's shape spells it."""
    message = Message(code, field=".".join(card.keys(field)), **values)
    return Problem(severity, message, card.path, card.line_of(field))


def _check_schema(card: Card) -> Iterator[Problem]:
    """Find required fields that are missing, and values that aren't allowed."""
    choices: dict[str, tuple[str, ...]] = {"type": TYPES, "status": STATUSES, "context_cost": _COSTS}
    required: tuple[str, ...] = _V3_REQUIRED
    if card.flat:
        choices.update(type=DOMAINS, status=(*STATUSES, "draft"), kind=("card",), visibility=_VISIBILITIES)
        required = _FLAT_REQUIRED
    for name in required:
        if not (card.field(name) or card.listed(name)):
            yield _field_problem(card, name, "error", "cards.field_missing")
    for name, allowed in choices.items():
        value = card.field(name)
        if value and value not in allowed:
            yield _field_problem(
                card, name, "error", "cards.field_choice", value=value, choices=", ".join(allowed)
            )
    if not is_valid_name(card.id):
        yield _field_problem(card, "id", "error", "cards.field_id", value=card.id)
    if not card.flat:
        yield from _check_version_3(card)


def _check_version_3(card: Card) -> Iterator[Problem]:
    """Apply the rules that only version 3 has: one name throughout, three top-level keys, and only text below."""
    length = len(card.description)
    if length > MAX_DESCRIPTION_LENGTH:
        yield _field_problem(
            card, "description", "error", "cards.field_long", length=length, limit=MAX_DESCRIPTION_LENGTH
        )
    if card.field("name") not in ("", card.id):
        yield _field_problem(card, "name", "error", "cards.name_differs", id=card.id)
    if card.path.stem != card.id:
        yield _field_problem(card, "id", "error", "cards.stem_differs", id=card.id)
    for key in card.head.data:
        if key not in ("name", "description", "metadata"):
            yield Problem("error", Message("cards.top_key", key=key), card.path, card.positions.line_of(key))
    metadata = card.head.get("metadata")
    if isinstance(metadata, dict):
        for key, value in metadata.items():
            if isinstance(value, list | dict):
                yield _field_problem(card, key, "error", "cards.field_not_text")


def _check_sections(card: Card) -> Iterator[Problem]:
    """Find required sections that are missing, or hold only a placeholder."""
    for name in SECTIONS:
        section = card.sections.get(name.lower())
        if section is None:
            yield Problem("error", Message("cards.section_missing", section=name), card.path, card.head.end)
        elif len(section.text) < _SHORT_SECTION and _PLACEHOLDER.fullmatch(section.text):
            yield Problem("error", Message("cards.section_empty", section=name), card.path, section.line)


def _check_dates(card: Card) -> Iterator[Problem]:
    """Find dates that are malformed, in the future, or out of order."""
    today = utc_today()
    valid = {}
    for name in ("created", "last_verified"):
        value = card.field(name)
        if not value:
            continue
        if not _is_date(value):
            yield _field_problem(card, name, "error", "cards.date_form", value=value)
        elif value > today:
            yield _field_problem(card, name, "error", "cards.date_future", value=value, today=today)
        else:
            valid[name] = value
    if len(valid) == 2 and valid["last_verified"] < valid["created"]:
        yield _field_problem(card, "last_verified", "warning", "cards.date_order")


def _is_date(text: str) -> bool:
    """Whether the text is a real date, written as YYYY-MM-DD."""
    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False


def _check_trigger(card: Card) -> Iterator[Problem]:
    """Warn of a Trigger that describes one occasion, or every task."""
    trigger = card.sections.get("trigger")
    if trigger is None:
        return
    one_off = _ONE_OFF.search(trigger.text)
    if one_off:
        yield Problem("warning", Message("cards.trigger_one_off", words=one_off[0]), card.path, trigger.line)
    elif len(trigger.text) < _SHORT_SECTION and _EVERYWHERE.fullmatch(trigger.text):
        yield Problem("warning", Message("cards.trigger_vague"), card.path, trigger.line)


def _check_verify(card: Card) -> Iterator[Problem]:
    """Warn of verify fields that are placeholders, or would prove nothing."""
    for name in VERIFY_FIELDS:
        value = card.field(name)
        if not value or len(value) >= _SHORT_FIELD:
            continue
        if value == "true" and name != "verify_command":  # a real check can print that
            continue
        if _PLACEHOLDER.fullmatch(value) or _PROVES_NOTHING.fullmatch(value):
            yield _field_problem(card, name, "warning", "cards.verify_vague", value=value)


def secrets_in(card: Card) -> Iterator[Problem]:
    """An error for each line that has invisible characters, or a secret."""
    for message, line in invisible_lines(card.lines):
        yield Problem("error", message, card.path, line)
    for line in card.secret_lines:
        yield Problem("error", Message("cards.secret"), card.path, line)


def _check_privacy(card: Card) -> Iterator[Problem]:
    """Warn of lines that name a person or a private network."""
    text = "\n".join(card.lines)
    if not any(hint in text for hint in _PRIVATE_HINTS):
        return
    for index, line in enumerate(card.lines):
        private = _PRIVATE.search(line)
        if private and index not in card.source_lines:  # a draft's source is never published
            yield Problem("warning", Message("cards.private", text=private[0]), card.path, index + 1)


class _Rule(NamedTuple):
    """A check to run, with the message code of its title."""

    code: str
    find: Callable[[Card], Iterator[Problem]]
    drafts_only: bool = False  # a published card went through this check as a draft


_RULES = (
    _Rule("cards.check_schema", _check_schema),
    _Rule("cards.check_sections", _check_sections),
    _Rule("cards.check_dates", _check_dates),
    _Rule("cards.check_trigger", _check_trigger, drafts_only=True),
    _Rule("cards.check_verify", _check_verify, drafts_only=True),
    _Rule("cards.check_secrets", secrets_in, drafts_only=True),
    _Rule("cards.check_privacy", _check_privacy, drafts_only=True),
)
# What `card_problems` found, and on which day: a date that is in the future today may not be tomorrow.
_checked: WeakKeyDictionary[Card, tuple[str, list[Problem]]] = WeakKeyDictionary()


def checklist(
    card: Card, *, draft: bool = True, summary_zh: Severity | None = None, strict_tags: bool = False
) -> list[Check]:
    """Run every check on a draft, or those that still apply to a published card.

    `summary_zh` is how much a missing Chinese summary matters in the library. `strict_tags` makes a malformed tag an
    error, for a library whose own validator would refuse it.
    """
    reading = [*card.document.problems(), *card.head.problems]
    if not card.head.present:
        if not card.document.refusal:
            reading.append(Problem("error", Message("cards.no_head"), card.path, 1))
        if draft:
            reading += secrets_in(card)
        return [Check(Message("cards.check_schema"), reading)]
    if draft and not card.head.strict:  # a published card must load in every tool
        line = next((problem.line for problem in card.head.problems), 1)
        reading.append(Problem("error", Message("cards.not_strict"), card.path, line))
    rules = [rule for rule in _RULES if draft or not rule.drafts_only]
    schema, *others = [Check(Message(rule.code), list(rule.find(card))) for rule in rules]
    problems = reading + schema.problems
    if summary_zh and not card.field("summary_zh"):
        problems.append(_field_problem(card, "summary_zh", summary_zh, "cards.summary_zh"))
    bad_tags = [tag for tag in card.listed("tags") if not is_kebab(tag)]
    if bad_tags:
        severity: Severity = "error" if strict_tags else "warning"
        problems.append(_field_problem(card, "tags", severity, "cards.field_tags", value=", ".join(bad_tags)))
    return [Check(schema.title, problems), *others]


def problems_in(checks: list[Check]) -> list[Problem]:
    return [problem for check in checks for problem in check.problems]


def card_problems(card: Card) -> list[Problem]:
    """A published card's problems. It leaves out `secrets_in`, which takes several times as long as reading it."""
    today = utc_today()
    day, problems = _checked.get(card, ("", []))
    if day != today:
        problems = problems_in(checklist(card, draft=False))
        _checked[card] = (today, problems)
    return list(problems)


def summary_zh_demand(cards: list[Card], *, repository: bool) -> Severity | None:
    """The severity of a missing Chinese summary among these cards, or None unless most of them have one.

    It is an error if they are in a `repository` and all have one, since that probably validates it. Otherwise it is a
    warning.
    """
    readable = [card for card in cards if card.head.present]
    having = sum(bool(card.field("summary_zh")) for card in readable)
    if having * 2 <= len(readable):
        return None
    if repository and having == len(readable):
        return "error"
    return "warning"
