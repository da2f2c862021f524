"""The library's keys. Each stands for a command, so the app and the shell can't drift apart."""

from collections.abc import Awaitable, Callable, Sequence

from ustht_tui.commands.actions import BY_ID
from ustht_tui.commands.parser import find_command
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Command, commands_for
from ustht_tui.features.triage.hand_edit import apply_hand_edit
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

# Commands that an action stands for. The menu takes that way too, with its pickers and previews.
_KEYED = {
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
    return find_command([app.pane.scope, verb])[0]


def _writable_item(app: Host) -> Item:
    app.session.require_writable()
    item: Item = steps.single_target(app)
    if item.read_only:
        raise Refusal(item.read_only.code, **item.read_only.values)
    return item


async def _on_each(app: Host, items: list[Item], verb: str, *words: str) -> None:
    """One change and one undo, however many they are. Several are previewed."""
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
    choices = [
        Choice(item, item.name or item.id, item.type or "", f"{item.id} {item.description}") for item in items
    ]
    await app.ask(Picker(title, fuzzy(choices), then, about=[styled.line(steps.single_target(app).name)]))


def _siblings(app: Host, item: Item) -> list[Item]:
    listing = app.library_sync.listings[item.source]
    project = item.fields.get("project")
    listed = (
        [o for o in listing.aside if o.fields.get("project") == project and "layout" in o.fields]
        if project
        else listing.items
    )
    return nearest_first(item, [other for other in listed if other is not item])


async def run_on_targets(command: str, app: Host) -> None:
    await _on_each(app, steps.targets(app), *command.split())


async def do_change_type(app: Host) -> None:
    item = steps.targets(app)[0]
    await _pick_last_argument(app, Message("keys.change_type"), "type", KINDS[item.source].types_for(item))


async def do_card_status(app: Host) -> None:
    await _pick_last_argument(app, Message("keys.card_status"), "status")


async def do_verify(app: Host) -> None:
    words, title = [app.pane.scope, "verify", steps.single_target(app).id], Message("keys.verify")

    async def look() -> tuple[list[str], bool]:
        result = await commands.run(app, words)
        return list(map(str, result.lines)), result.data["runnable"]

    async def run() -> None:
        if await look() != shown:  # only the command that was read may run
            await do_verify(app)
            raise Refusal("app.preview_stale")
        await commands.run_behind(app, title, [*words, "--run", "--yes"])

    async def confirm() -> None:
        await commands.show(app, title, await commands.run(app, [*words, "--confirm"]))

    lines, runnable = shown = await look()
    answers = (
        Answer(("y",), Message("app.run_it"), run),
        Answer(("c",), Message("app.checked_by_eye"), confirm),
    )
    await app.ask(Reader(title, [styled.text(line, reveal=True) for line in lines], *answers[not runnable :]))


async def do_supersede_card(app: Host) -> None:
    newer = _writable_item(app)

    async def supersede(older: Item) -> None:
        await _on_each(app, [older], "supersede", newer.id)

    await _pick_item(app, Message("app.which_replaced"), _siblings(app, newer), supersede)


async def do_merge(app: Host) -> None:
    item = _writable_item(app)
    KINDS[item.source].items_for("merge", [item])

    async def merge(into: Item) -> None:
        await tidying.draft_merge(app, item, into)

    await _pick_item(app, Message("app.merge_into"), _siblings(app, item), merge)


async def do_resort(app: Host) -> None:
    await tidying.walk_through(app)


async def do_promote(app: Host) -> None:
    item = _writable_item(app)
    KINDS[item.source].items_for("promote", [item])
    await tidying.promote_memory(app, item)


async def do_other_projects(app: Host) -> None:
    sync = app.library_sync
    sync.other_projects = not sync.other_projects
    await sync.read()
    others = [item for item in sync.listings[app.pane.scope].aside if "project" in item.fields]
    if others:
        jump_to(app, others[0])
    count = len({item.fields["project"] for item in others})
    app.tell(
        Message("tidy.others_shown", count=count) if sync.other_projects else Message("tidy.others_hidden")
    )


async def do_repair(app: Host) -> None:
    await repair(app, app.pane.scope)


async def repair(app: Host, source: str) -> None:
    await commands.confirm(app, Message("keys.repair"), [source, str(KINDS[source].repair_verb)])


async def do_configure(app: Host) -> None:
    item = _writable_item(app)
    now = {
        name: {True: "on", False: "off"}[v] if isinstance(v, bool) else v for name, v in item.fields.items()
    }
    now.pop("tool", None)  # the item's own, which is the default
    await ask_for_arguments(app, _command(app, "set"), item, now)


async def do_assign(app: Host) -> None:
    item = _writable_item(app)
    groups = (await commands.run(app, [item.source, "group", "list"])).items or []
    member = set(item.fields.get("groups") or ())
    choices = [Choice(g["id"], g["name"], say("app.take_out") * (g["id"] in member), g["id"]) for g in groups]

    async def assign(group: str) -> None:
        await _on_each(app, [item], "assign", group, *(["--remove"] if group in member else []))

    await app.ask(Picker(Message("keys.assign"), fuzzy(choices), assign, about=[styled.line(item.name)]))


async def do_new(app: Host) -> None:
    app.session.require_writable()
    source = KINDS[app.pane.scope].drafted_in or app.pane.scope
    await ask_for_arguments(app, find_command([source, "new"])[0])


async def do_edit(app: Host) -> None:
    item = _writable_item(app)
    now = KINDS[item.source].editable_fields(item)
    if now is not None:
        await ask_for_arguments(app, _command(app, "edit"), item, now)
        return
    require_own(app, item.path)
    original = read_document(item.path)

    async def save(values: dict[str, str]) -> None:
        plan = apply_hand_edit(app.session, original, values["text"].split("\n"))
        await form.close()
        await app.library_sync.read()
        steps.report(app, Result.of(plan))

    field = Field("text", value="\n".join(original.lines()), multiline=True)
    form = Form(describe.place(app, item.path), [field], save)
    await app.ask(form)


async def do_more(app: Host) -> None:
    source = app.pane.scope
    verbs = {command.name.partition(" ")[2]: command for command in commands_for(source)}
    choices = [
        Choice(verb, say(found.help), verb, verb)
        for verb, found in verbs.items()
        if verb not in ("list", "show")
    ]

    async def chosen(verb: str) -> None:
        takes_item = any(argument.names == ("id",) for argument in verbs[verb].arguments)
        if verb == "merge":  # for a card, that key supersedes
            await do_merge(app)
        elif verb == "dates" and len(marked := steps.targets(app)) > 1:
            await _on_each(app, marked, verb)
        elif verb in _KEYED:
            await app.perform(BY_ID[_KEYED[verb]])
        else:
            await ask_for_arguments(app, verbs[verb], steps.single_target(app) if takes_item else None)

    await app.ask(Picker(say(f"app.{source}"), fuzzy(choices), chosen))


async def do_open(app: Host) -> None:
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

    if linked := [other for other in _siblings(app, item) if other.id in item.links]:
        choices = [*(Choice(other, f"→ {other.name}") for other in linked), Choice(item, say("app.read_all"))]
        await app.ask(Picker(Message("app.follow_link"), fuzzy(choices), visit))
    else:
        await visit(item)
