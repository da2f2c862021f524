"""Starting, retyping, rejecting and merging drafts."""

import re
from collections.abc import Mapping
from pathlib import Path
from string import Template

from ustht_tui.config.places import template
from ustht_tui.config.settings import Settings
from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import read_or_stand_in, require_no_link
from ustht_tui.library.batch import for_all
from ustht_tui.library.cards.card import DOMAINS, MAX_DESCRIPTION_LENGTH, TYPES, Card, utc_today
from ustht_tui.library.cards.checks import checklist, problems_in
from ustht_tui.library.cards.duplicates import write_merged
from ustht_tui.library.cards.location import card_libraries, drafts_folder, read_folder
from ustht_tui.library.cards.reviews import close_draft, read_reviews, rejections
from ustht_tui.library.cards.similar import Lesson, similar
from ustht_tui.library.frontmatter import scalar, set_value
from ustht_tui.library.names import is_valid_name, name_from, refuse_device_name, title_from
from ustht_tui.messages import Message, Refusal
from ustht_tui.text.judging.identity import wording_key

_HEAD_FIELDS = ("title", "description", "type", "tags", "verify", "expected", "failure_next")
_SECTIONS = ("trigger", "fix", "reuse")
_TITLE_LENGTH = 80


def plan_new(
    settings: Settings, id: str, given: Mapping[str, str], *, root: Path | None = None, force: bool = False
) -> Plan:
    """Plan a new draft card. `given` may hold any of the template's fields, `summary_zh` and `source`.

    A draft that repeats a card, a draft or a rejected draft is refused, unless `force` is set.
    """
    refuse_device_name(id)
    if not is_valid_name(id):
        example = name_from(id) or "port-already-bound"
        raise Refusal("cards.bad_id", id=id, example=example)
    folder = drafts_folder(settings, root)
    document = read_or_stand_in(folder / f"{id}.md")
    if document.exists:
        raise Refusal("cards.draft_exists", id=id, path=document.path)
    drafts = read_folder(folder)
    for other in drafts:
        if other.id == id:
            raise Refusal("cards.draft_exists", id=id, path=other.path)
    text = _from_template(id, given)
    draft = Card(Document(document.path, text.encode(errors="replace")))
    plan = Plan(Message("cards.drafted", id=id))
    plan.notices += _check_for_repeats(settings, draft, drafts, force)
    problems = problems_in(checklist(draft))
    errors = sum(problem.severity == "error" for problem in problems)
    if errors:
        plan.notices.append(Message("cards.draft_unready", id=id, count=errors))
    plan.write(document, text)
    plan.result = {"id": id, "path": str(document.path), "problems": [p.to_json() for p in problems]}
    return plan


def plan_from_thought(settings: Settings, name: str, text: str, origin: str) -> Plan:
    """Plan a draft whose Fix section is `text`, word for word. The person asked for it, so a repeat only warns."""
    line = " ".join(text.split())
    given = {
        "title": _shortened(line, _TITLE_LENGTH),
        "description": _shortened(line, MAX_DESCRIPTION_LENGTH),
    }
    return plan_new(settings, name, {**given, "fix": text, "source": origin}, force=True)


def _shortened(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    return f"{text[: limit - 1].rstrip()}…"


def _from_template(id: str, given: Mapping[str, str]) -> str:
    """The text of a new draft: the card template, filled with what was given and with defaults."""
    head = {name: given.get(name, "").strip() for name in _HEAD_FIELDS}
    head["type"] = head["type"] or "engineering"
    head["title"] = head["title"] or title_from(id)
    tags = re.findall(r"[^\s,，、]+", head["tags"].lower())
    head["tags"] = ",".join(tags) or head["type"]
    values = {name: scalar(value) for name, value in {**head, "id": id}.items()}
    source = " ".join(given.get("source", "").split()) or "drafts new"
    source = re.sub("-{2,}", "-", source)  # it stands in an HTML comment
    text = template("card.md")
    for name in _SECTIONS:
        values[name] = given.get(name, "").strip("\r\n")
        # Each section has a hint, which stays only while there is nothing to put in its place.
        kept = f"${name}" if values[name].strip() else r"\g<hint>"
        text = re.sub(rf"\${name}(?P<hint><!--.*-->)", kept, text)
    text = Template(text).substitute(values, today=utc_today(), source=source)
    lines = text.replace("\r\n", "\n").split("\n")
    summary = given.get("summary_zh", "").strip()
    if summary:
        lines = set_value(lines, ("metadata", "summary_zh"), summary)
    return "\n".join(lines)


def _check_for_repeats(settings: Settings, draft: Card, drafts: list[Card], force: bool) -> list[Message]:
    """Notices about the cards, drafts and rejected drafts that a new draft repeats or resembles.

    Without `force`, one with the same id or description is refused.
    """
    cards = [card for library in card_libraries(settings) for card in library.cards()]
    reviews = read_reviews()
    rejected = rejections(reviews)
    # A card that was merged on a remote isn't in the checkout until the next pull.
    published: list[Lesson] = [*cards, *(review for review in reviews if review.verdict == "accepted")]
    key = wording_key(draft.description.lower())

    def same(other: Lesson) -> bool:
        return other.id == draft.id or bool(key and wording_key(other.description.lower()) == key)

    published_ids = sorted({card.id for card in published if same(card)})
    repeats = [
        *(Message("cards.was_rejected", id=other.id, date=other.date) for other in rejected if same(other)),
        *(Message("cards.was_drafted", id=other.id) for other in drafts if same(other)),
        *(Message("cards.was_published", id=id) for id in published_ids),
    ]
    if repeats and not force:
        raise Refusal("cards.repeat", cause=repeats[0])
    return repeats or [
        *(Message("cards.like_rejected", id=r.id, date=r.date) for r, _ in similar(draft, rejected)),
        *(Message("cards.like_draft", id=other.id) for other, _ in similar(draft, drafts)),
        *(Message("cards.like_card", id=card.id) for card, _ in similar(draft, cards)),
    ]


def plan_type(drafts: list[Card], wanted: str) -> Plan:
    """Plan to give drafts a type. What version 3 calls `engineering`, the flat shape calls `coding`."""
    plan = Plan(Message("files.some_change"))
    for draft in drafts:
        allowed = DOMAINS if draft.flat else TYPES
        type = wanted
        if wanted in ("engineering", "coding"):
            type = "coding" if draft.flat else "engineering"
        if type not in allowed:
            raise Refusal("cards.field_choice", field="type", value=type, choices=", ".join(allowed))
        draft.set_fields(plan, type=type)
        plan.summary = Message("cards.retyped", id=draft.id, type=type)
        plan.result = {"id": draft.id, "path": str(draft.path), "type": type}
    several = Message("library.retyped_several", count=len(drafts), type=wanted)
    return for_all(plan, [draft.id for draft in drafts], several)


def plan_reject(drafts: list[Card]) -> Plan:
    """Plan to delete drafts, and to log them as rejected so that they aren't drafted again."""
    plan = Plan(Message("cards.rejected", id=drafts[0].id))
    for draft in drafts:
        close_draft(plan, draft, "rejected")
    plan.result = {"id": drafts[0].id, "path": str(drafts[0].path)}
    return for_all(plan, [draft.id for draft in drafts], Message("cards.rejected_several", count=len(drafts)))


def plan_merge(draft: Card, into: Card, text: str | None) -> Plan:
    """Plan to merge a draft into another and delete it. The lesson lives on, so no rejection is logged."""
    if draft.path == into.path:
        raise Refusal("cards.supersedes_itself", id=draft.id)
    require_no_link(draft.path)
    plan = Plan(Message("cards.merged", other=draft.id, id=into.id))
    plan.result = {"id": into.id, "path": str(into.path)}
    write_merged(plan, into, draft, text)
    plan.delete(draft.document)
    return plan
