"""The library's keys. Each stands for a command, so the app and the shell can't drift apart.

A kind (an item's `source`) is one part of the library, such as cards, memory or skills. A verb is the second word of
one of its commands, such as `archive` in `memory archive`.
"""

from collections.abc import Awaitable, Callable, Sequence

from ustht_tui.commands.actions import BY_ID
from ustht_tui.commands.execution import invoke_for_app
from ustht_tui.commands.parser import find_command
from ustht_tui.commands.table import Command, commands_for
from ustht_tui.files.document import read_document
from ustht_tui.library.item import Item
from ustht_tui.library.kinds import KINDS
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.form import Field, Form
from ustht_tui.tui.dialogs.picker import Choice, Picker, fuzzy
from ustht_tui.tui.dialogs.reader import Answer, Reader
from ustht_tui.tui.flows import commands, steps
from ustht_tui.tui.flows.command_form import ask_for_arguments
from ustht_tui.tui.flows.editing import require_own
from ustht_tui.tui.flows.library import tidying
from ustht_tui.tui.flows.navigation import jump_to
from ustht_tui.tui.flows.thoughts.pickers import nearest_first
from ustht_tui.tui.host import Host
from ustht_tui.tui.panes import describe

# The action that stands for each of these verbs. The menu runs it too, for its pickers and previews.
_ACTION_OF_VERB = {
    **{verb: verb for verb in ("new", "edit", "delete", "reject", "publish", "verify", "assign")},
    "type": "change_type",
    "status": "card_status",
    "supersede": "supersede_card",
    "set": "configure",
    "index": "repair",
    "fix": "repair",
    **{verb: verb for verb in ("archive", "restore", "promote")},
    "confirm": "still_true",
}


def _command(app: Host, verb: str) -> Command:
    """The command with this verb, of the kind that the pane shows."""
    return find_command([app.pane.scope, verb])[0]


def _writable_item(app: Host) -> Item:
    """The one item that a key is for. Refuses if it can't be changed."""
    app.session.require_writable()
    item: Item = steps.single_target(app)
    if item.read_only:
        raise Refusal(item.read_only.code, **item.read_only.values)
    return item


async def _on_each(app: Host, items: list[Item], verb: str, *words: str) -> None:
    """Run a verb on these items, as one change and one undo. For several, it is previewed first."""
    kind = KINDS[items[0].source]
    items = kind.items_for(verb, items)
    title = f"{app.pane.scope} {verb}"
    line = [items[0].source, verb, *(item.id for item in items), *words]

    def unmark() -> None:
        app.pane.clear_marks()
        app.pane.retitle()

    if len(items) > 1 or kind.previews_every_change:
        await commands.confirm(
            app, f"{title} · {say('app.several_items', count=len(items))}", line, after=unmark
        )
    else:
        result = await commands.run(app, line)
        unmark()
        await commands.show(app, title, result)


async def _pick_last_argument(app: Host, title: Message, verb: str, names: Sequence[str] = ()) -> None:
    """Ask for a verb's last argument, among `names` or else its own choices, and run it on the targets."""
    app.session.require_writable()
    items = steps.targets(app)
    positional = [argument for argument in _command(app, verb).arguments if not argument.is_flag]
    names = names or positional[-1].options["choices"]
    what = items[0].name if len(items) == 1 else say("app.several_items", count=len(items))

    async def apply(value: str) -> None:
        await _on_each(app, items, verb, value)

    await app.ask(
        Picker(title, fuzzy([Choice(name, name) for name in names]), apply, about=[styled.line(what)])
    )


async def _pick_item(
    app: Host, title: Message, items: list[Item], then: Callable[[Item], Awaitable[None]]
) -> None:
    """Ask for one of `items`, as the partner of the item that the key is for."""
    choices = [
        Choice(item, item.name or item.id, item.type or "", f"{item.id} {item.description}") for item in items
    ]
    await app.ask(Picker(title, fuzzy(choices), then, about=[styled.line(steps.single_target(app).name)]))


def _siblings(app: Host, item: Item) -> list[Item]:
    """The other items of the same kind and project, most similar first."""
    listing = app.library_sync.listings[item.source]
    listed = listing.items
    project = item.fields.get("project")
    if project:
        of_project = (other for other in listing.aside if other.fields.get("project") == project)
        listed = [other for other in of_project if "layout" in other.fields]  # not its index or archive
    return nearest_first(item, [other for other in listed if other is not item])


async def run_on_targets(command: str, app: Host) -> None:
    """Run an action's command on the marked items, or on the one under the cursor."""
    await _on_each(app, steps.targets(app), *command.split())


async def do_change_type(app: Host) -> None:
    """Ask for a type, and give it to the chosen items."""
    item = steps.targets(app)[0]
    await _pick_last_argument(app, Message("keys.change_type"), "type", KINDS[item.source].types_for(item))


async def do_card_status(app: Host) -> None:
    """Ask for a status, and give it to the chosen cards."""
    await _pick_last_argument(app, Message("keys.card_status"), "status")


async def do_verify(app: Host) -> None:
    """Show a card's verify command, and offer to run it or to confirm the card by eye."""
    words = [app.pane.scope, "verify", steps.single_target(app).id]
    title = Message("keys.verify")

    async def read_command() -> tuple[list[str], bool]:
        result = await commands.run(app, words)
        return list(map(str, result.lines)), result.data["runnable"]

    async def run() -> None:
        if await read_command() != (lines, runnable):  # only the command that was read may run
            await do_verify(app)
            raise Refusal("app.preview_stale")
        await commands.run_behind(app, title, [*words, "--run", "--yes"])

    async def confirm() -> None:
        await commands.show(app, title, await commands.run(app, [*words, "--confirm"]))

    lines, runnable = await read_command()
    answers = []
    if runnable:
        answers.append(Answer(("y",), Message("app.run_it"), run))
    answers.append(Answer(("c",), Message("app.checked_by_eye"), confirm))
    await app.ask(Reader(title, [styled.text(line, reveal=True) for line in lines], *answers))


async def do_supersede_card(app: Host) -> None:
    """Ask which older card this one replaces."""
    newer = _writable_item(app)

    async def supersede(older: Item) -> None:
        await _on_each(app, [older], "supersede", newer.id)

    await _pick_item(app, Message("app.which_replaced"), _siblings(app, newer), supersede)


async def do_merge(app: Host) -> None:
    """Ask which item to merge this one into, and show the draft."""
    item = _writable_item(app)
    KINDS[item.source].items_for("merge", [item])

    async def merge(into: Item) -> None:
        await tidying.draft_merge(app, item, into)

    await _pick_item(app, Message("app.merge_into"), _siblings(app, item), merge)


async def do_both_stand(app: Host) -> None:
    """Dismiss the warnings that the marked items, or the one under the cursor, clash with others."""
    problems = [problem for item in steps.targets(app) for problem in item.problems]
    pairs = [problem for problem in problems if "pair" in problem.message.values]
    if not pairs:
        raise Refusal("app.no_clash")
    await commands.show(app, Message("keys.both_stand"), await commands.dismiss(app, pairs))


async def do_resort(app: Host) -> None:
    """List the library's duplicates, contradictions and stale items, for an answer to each."""
    await tidying.walk_through(app)


async def do_promote(app: Host) -> None:
    """Offer to make a rule or a card of the memory under the cursor."""
    item = _writable_item(app)
    KINDS[item.source].items_for("promote", [item])
    await tidying.promote_memory(app, item)


async def do_other_projects(app: Host) -> None:
    """Show or hide the memories of other projects."""
    sync = app.library_sync
    sync.other_projects = not sync.other_projects
    await sync.read()
    others = [item for item in sync.listings[app.pane.scope].aside if "project" in item.fields]
    if others:
        jump_to(app, others[0])
    if sync.other_projects:
        app.tell(Message("tidy.others_shown", count=len({item.fields["project"] for item in others})))
    else:
        app.tell(Message("tidy.others_hidden"))


async def do_repair(app: Host) -> None:
    """Preview the repair command of the kind that the pane shows."""
    await repair(app, app.pane.scope)


async def repair(app: Host, source: str) -> None:
    """Preview a kind's repair command, and run it if the person agrees."""
    await commands.confirm(app, Message("keys.repair"), [source, str(KINDS[source].repair_verb)])


async def do_configure(app: Host) -> None:
    """Open the form of the command `set`, filled with the item's present settings."""
    item = _writable_item(app)
    now = dict(item.fields)
    for name, value in item.fields.items():
        if isinstance(value, bool):
            now[name] = "on" if value else "off"
    now.pop("tool", None)  # the item's own, which is the default
    await ask_for_arguments(app, _command(app, "set"), item, now)


async def do_assign(app: Host) -> None:
    """Ask for a group, and add the item to it, or take it out if it is a member."""
    item = _writable_item(app)
    groups = (await commands.run(app, [item.source, "group", "list"])).items or []
    member_of = set(item.fields.get("groups") or ())
    choices = []
    for group in groups:
        note = say("app.take_out") if group["id"] in member_of else ""
        choices.append(Choice(group["id"], group["name"], note, group["id"]))

    async def assign(group: str) -> None:
        if group in member_of:
            await _on_each(app, [item], "assign", group, "--remove")
        else:
            await _on_each(app, [item], "assign", group)

    await app.ask(Picker(Message("keys.assign"), fuzzy(choices), assign, about=[styled.line(item.name)]))


async def do_new(app: Host) -> None:
    """Open the form for a new item of the pane's kind, or of the kind that holds its drafts."""
    app.session.require_writable()
    source = KINDS[app.pane.scope].drafted_in or app.pane.scope
    await ask_for_arguments(app, find_command([source, "new"])[0])


async def do_edit(app: Host) -> None:
    """Edit the item in a form: by its fields if its kind has any, or else as its whole file."""
    item = _writable_item(app)
    now = KINDS[item.source].editable_fields(item)
    if now is not None:
        await ask_for_arguments(app, _command(app, "edit"), item, now)
        return
    require_own(app, item.path)
    original = read_document(item.path)

    async def save(values: dict[str, str]) -> None:
        lines = values["text"].split("\n")
        result = invoke_for_app(app.session, "save-file", original=original, lines=lines, thought=None)
        await form.close()
        await app.library_sync.read()
        steps.report(app, result)

    field = Field("text", value="\n".join(original.lines()), multiline=True)
    form = Form(describe.place(app, item.path), [field], save)
    await app.ask(form)


async def do_more(app: Host) -> None:
    """Offer every command of the pane's kind in a menu."""
    source = app.pane.scope
    verbs = {command.name.partition(" ")[2]: command for command in commands_for(source)}
    choices = [
        Choice(verb, say(found.help), verb, verb)
        for verb, found in verbs.items()
        if verb not in ("list", "show")
    ]

    async def chosen(verb: str) -> None:
        """Run the chosen verb: through its key's action if it has one, or else by a form for its arguments."""
        takes_item = any(argument.names == ("id",) for argument in verbs[verb].arguments)
        if verb == "merge":  # not through the merge key's action, which for a card supersedes
            await do_merge(app)
        elif verb == "dates" and len(steps.targets(app)) > 1:
            await _on_each(app, steps.targets(app), verb)
        elif verb in _ACTION_OF_VERB:
            await app.perform(BY_ID[_ACTION_OF_VERB[verb]])
        elif takes_item:
            await ask_for_arguments(app, verbs[verb], steps.single_target(app))
        else:
            await ask_for_arguments(app, verbs[verb])

    await app.ask(Picker(say(f"app.{source}"), fuzzy(choices), chosen))


async def do_open(app: Host) -> None:
    """Enter the chosen kind, or read the whole item. If it links to others, ask which to open."""
    if app.pane.on_tree:
        app.pane.step("right")
        app.describe()
        return
    item = steps.under_cursor(app)

    async def visit(target: Item) -> None:
        if target is item:
            await app.ask(Reader(item.name, describe.item(app, item, whole=True), large=True))
        else:
            jump_to(app, target)

    linked = [other for other in _siblings(app, item) if other.id in item.links]
    if linked:
        choices = [*(Choice(other, f"→ {other.name}") for other in linked), Choice(item, say("app.read_all"))]
        await app.ask(Picker(Message("app.follow_link"), fuzzy(choices), visit))
    else:
        await visit(item)
