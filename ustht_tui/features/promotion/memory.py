"""Turning a memory into a card draft or a rule. The memory itself stays where it is."""

from ustht_tui.config.settings import Settings
from ustht_tui.features.promotion.homes import plan_home
from ustht_tui.files.plan import Plan
from ustht_tui.library import merging
from ustht_tui.library.cards import drafts
from ustht_tui.library.item import Item, Promotion
from ustht_tui.library.names import name_from
from ustht_tui.messages import Message, Refusal
from ustht_tui.text.judging.keys import key_of
from ustht_tui.text.secrets import has_secret, without_secrets


def suggested_name(item: Item) -> str:
    """A valid name made of the memory's name, or of its file's, or else of a hash."""
    return name_from(without_secrets(item.name)) or name_from(item.path.stem) or f"memory-{key_of(item.name)}"


def plan_promotion(
    settings: Settings, item: Item, home: str, name: str | None, *, with_secrets: bool
) -> Plan:
    """Plan a rule or a card draft, as `home` says, with the memory's text."""
    if item.read_only:
        raise Refusal(item.read_only.code, **item.read_only.values)
    if not with_secrets and has_secret(f"{item.name}\n{item.description}\n{item.body}"):
        raise Refusal("promote.secret_needs_yes", id=item.id)
    text = item.body.strip() or item.description
    promotion = Promotion(text, f"memory {item.id}", name or suggested_name(item))
    if home == "rule":
        plan = plan_home(settings, home, promotion)
    else:
        plan = _plan_draft(settings, item, promotion)
    plan.notices.append(Message("memory.promoted_stays", id=item.id))
    plan.result["memory"] = item.id
    return plan


def _plan_draft(settings: Settings, item: Item, promotion: Promotion) -> Plan:
    """Plan a draft whose trigger is the memory's "How to apply", and whose fix is all the rest."""
    trigger = []
    fix = []
    for label, lines in merging.sections(promotion.text.splitlines()):
        if label == "how to apply":
            trigger += merging.unlabelled(lines)
        else:
            fix += lines
    fields = {
        "title": item.name,
        "description": item.description or item.name,
        "source": promotion.origin,
        "trigger": "\n".join(trigger),
        "fix": "\n".join(fix),
    }
    plan = drafts.plan_new(settings, promotion.name, fields, force=True)
    plan.result["source"] = "drafts"
    return plan
