"""What the detail pane says of a thought and the agents: who heard it, who was told, and what they propose."""

from rich.text import Text

from ustht_tui.messages import Message
from ustht_tui.store.entry import Entry
from ustht_tui.tui import styled
from ustht_tui.tui.panes.view import View


def agent_facts(view: View, entry: Entry) -> list[Text]:
    agents, said = view.agent_sync, []
    if agents is None:
        return []
    from ustht_tui.features.setup.health import short_when, title_of  # after the first paint

    if heard := agents.heard.get(entry.id):
        said.append(Message("watch.heard", title=title_of(heard.tool), when=short_when(heard.at)))
    if told := agents.last_told.get(f"mdbase:{entry.id}"):
        said.append(Message("watch.last_told", title=title_of(told[1]), when=short_when(told[0])))
    elif entry.in_force and agents.conversations:
        said.append(Message("watch.not_told"))
    return [styled.text(fact, "muted") for fact in said]


def agent_proposals(view: View, entry: Entry) -> list[Text]:
    blocks = []
    for proposal in view.agent_sync.proposals if view.agent_sync else ():
        if entry.key in (named.key for named in proposal.entries):
            others = [named.text for named in proposal.entries if named.key != entry.key]
            what = others[0] if others else proposal.target
            if proposal.edit:
                code, what = "propose.would_read", proposal.title.removeprefix(f"{entry.text} → ")
            elif proposal.kind == "conflict":
                code = "watch.replaces" if proposal.entries[-1].key == entry.key else "watch.replaced_by"
            else:
                code = "watch.same_as" if others else "watch.belongs_in"
            blocks += [
                styled.text(Message(code, what=what), "warning"),
                styled.text(proposal.reason, "muted"),
                styled.hints([(view.keymap.label("resort"), Message("watch.decide"))]),
            ]
    return blocks
