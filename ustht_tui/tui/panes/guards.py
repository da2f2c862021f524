"""What the detail pane says of an entry's guards: the keys for those that it has, or the offer of some."""

from typing import NamedTuple

from rich.console import RenderableType

from ustht_tui.features.guards.offers import is_repeat, offered, was_said_again
from ustht_tui.messages import Message
from ustht_tui.store.entry import Entry
from ustht_tui.store.scope import describe_guard
from ustht_tui.text.guard import Guard
from ustht_tui.tui import styled
from ustht_tui.tui.panes.view import View


class Offer(NamedTuple):
    """What the guard keys act on."""

    rule: Entry  # the one under the cursor, or the rule in force which that says again
    guards: list[Guard]
    is_said_again: bool


def offer_for(view: View, shown: Entry) -> Offer:
    relatives = []
    if view.store_sync.neighbours:
        relatives = view.store_sync.neighbours.nearest(shown)
    if shown.status == "pending" and not shown.shape.guards:
        for other, relation in relatives:
            if other.in_force and is_repeat(other.text, shown.text, relation):
                return Offer(other, offered(other, view.session.folder), True)
    usage = {}
    if view.agent_sync:
        usage = view.agent_sync.usage
    nearest = [other for other, _ in relatives]
    return Offer(shown, offered(shown, view.session.folder), was_said_again(shown, nearest, usage))


def lines(view: View, shown: Entry) -> list[RenderableType]:
    if not shown.is_current:
        return []
    label = view.keymap.label
    if shown.shape.guards:
        return [styled.hint(label("guards"), Message("offers.manage"))]
    offer = offer_for(view, shown)
    if offer.rule.shape.guards:
        return []
    blocks: list[RenderableType] = []
    if offer.rule is not shown:
        blocks.append(styled.text(Message("offers.again_of", what=offer.rule.text), "warning"))
    elif offer.is_said_again:
        blocks.append(styled.text(Message("offers.again"), "warning"))
    if offer.guards:
        described = "; ".join(str(describe_guard(guard)) for guard in offer.guards)
        keys = [(label("guard"), Message("offers.set")), (label("guards"), Message("offers.try_first"))]
        blocks += [styled.text(Message("offers.offer", guards=described), "muted"), styled.hints(keys)]
    elif offer.is_said_again:
        blocks.append(styled.hint(label("guard"), Message("offers.write")))
    return blocks
