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
    return name_from(without_secrets(item.name)) or name_from(item.path.stem) or f"memory-{key_of(item.name)}"


def plan_promotion(
    settings: Settings, item: Item, home: str, name: str | None, *, with_secrets: bool
) -> Plan:
    if item.read_only:
        raise Refusal(item.read_only.code, **item.read_only.values)
    if not with_secrets and has_secret(f"{item.name}\n{item.description}\n{item.body}"):
        raise Refusal("promote.secret_needs_yes", id=item.id)
    name, origin, text = (
        name or suggested_name(item),
        f"memory {item.id}",
        item.body.strip() or item.description,
    )
    if home == "rule":
        plan = plan_home(settings, home, Promotion(text, origin, name))
    else:
        parts = merging.sections(text.splitlines())
        when = [
            line for label, lines in parts if label == "how to apply" for line in merging.unlabelled(lines)
        ]
        rest = [line for label, lines in parts if label != "how to apply" for line in lines]
        given = {"title": item.name, "description": item.description or item.name, "source": origin}
        given.update(trigger="\n".join(when), fix="\n".join(rest))
        plan = drafts.plan_new(settings, name, given, force=True)
        plan.result["source"] = "drafts"
    plan.notices.append(Message("memory.promoted_stays", id=item.id))
    plan.result["memory"] = item.id
    return plan
