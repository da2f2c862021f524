"""Running the command table from inside the app: the `:` line, and keys that stand for commands."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import cast

from rich.console import RenderableType
from rich.text import Text
from textual.app import App

from ustht_tui.commands.execution import invoke, run_words
from ustht_tui.commands.parser import parse
from ustht_tui.commands.result import Result
from ustht_tui.features.scripts.commands import run_script
from ustht_tui.features.scripts.complete import complete
from ustht_tui.files import stopping
from ustht_tui.files.plan import Plan
from ustht_tui.library.item import Item
from ustht_tui.library.kinds import KINDS
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.session.session import PreviewStale, Session
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.base import Callback, Dialog
from ustht_tui.tui.dialogs.reader import Answer, Reader, yes
from ustht_tui.tui.flows import steps
from ustht_tui.tui.flows.navigation import jump_to
from ustht_tui.tui.host import Host
from ustht_tui.tui.widgets.prompt import Prompt


async def execute(app: Host, work: Callable[[], Result]) -> Result:
    """Run a command, then show what it did to the store and the library."""
    loop = asyncio.get_running_loop()

    def progress(message: Message, done: int, total: int) -> None:
        loop.call_soon_threadsafe(app.tell, styled.progress(message, done, total))

    def work_until_exit() -> Result:
        """Do the work, but cancel it if the app is closed meanwhile."""
        with stopping.cancel_when(lambda: cast(App[None], app).return_code is not None):
            return work()
        return Result()  # it was cancelled

    app.session.progress = progress
    applied = len(app.session.applied)
    before = app.library.rows.current
    try:
        result = await app.busy(Message("app.working"), work_until_exit)
    finally:
        app.store_sync.sync()
        if len(app.session.applied) > applied:
            await app.library_sync.read()
    if before and app.library.rows.index_of(before) is None:
        renamed = _item_in(app, result)
        if renamed:
            app.library.rows.go_to(renamed)
            app.describe()
    return result


def _item_in(app: Host, result: Result) -> Item | None:
    """The library item that a result names by its id and path."""
    named = (result.data.get("id"), str(result.data.get("path")))
    return next((item for item in app.library_sync.items() if (item.id, str(item.path)) == named), None)


async def run(app: Host, words: Sequence[str], closing: Dialog | None = None) -> Result:
    """Run a command line, and then close the dialog. A failure is raised, and leaves it open."""
    result = await execute(app, lambda: run_words(app.session, words))
    if result.error:
        raise Refusal(result.error.code, **result.error.values)
    if closing:
        await closing.close()
    return result


async def dismiss(app: Host, keys: Sequence[Problem | str], *, restore: bool = False) -> Result:
    """Mute problems, or whole codes of them; with `restore`, unmute them."""
    return await execute(app, lambda: invoke(app.session, "dismiss", keys=keys, restore=restore))


def _blocks(app: Host, result: Result) -> list[RenderableType]:
    """A result as a page: its lines, remarks, notices and error, and a dry run's diff."""
    blocks: list[RenderableType] = [styled.text(line) for line in styled.masked(result.lines)]
    blocks += [styled.text(remark, "muted") for remark in result.remarks]
    blocks += [styled.text(f"! {notice}", "warning") for notice in result.notices]
    if result.error:
        blocks.append(styled.text(f"✗ {result.error}", "error"))
    if result.data.get("dry") and result.plans:
        blocks += [Text(), *steps.diff_blocks(app, *result.plans)]
    return blocks


async def show(app: Host, title: Message | str, result: Result) -> None:
    """Show a result: one line on the message line, and more as a page."""
    lines = list(result.lines)
    result.lines = lines  # they may have been an iterator
    remarks = [str(remark) for remark in (*result.notices, *result.remarks, result.error) if remark]
    if len(lines) > 1 or len(remarks) > 2 or result.data.get("dry"):
        await app.ask(Reader(title, _blocks(app, result)))
    elif remarks:
        app.complain(*lines, *remarks)
    else:
        app.tell(*lines)


def show_created(app: Host, result: Result) -> None:
    """Go to the item that a command has made, and say so."""
    item = _item_in(app, result)
    if item:
        jump_to(app, item)
    if result.notices:
        app.complain(*result.lines, *result.notices)
    else:
        app.tell(*result.lines)


def _effect(result: Result) -> list[object]:
    """A value that is equal for two dry runs that would do the same."""
    return [*(plan.effect() for plan in result.plans), *map(str, result.data.get("steps", ()))]


async def confirm(
    app: Host,
    title: Message | str,
    words: list[str],
    then: Callback | None = None,
    others: Callable[[Result], list[Answer]] = lambda shown: [],
    after: Callable[[], None] = lambda: None,
) -> None:
    """Show a command's dry run, and run it on a yes. If it would do something else by then, ask again.

    `then` is called on the yes in place of running the command. `others` gives more answers for the dry run's
    result, and `after` is called once the command has succeeded.
    """

    async def dry_run() -> Result:
        result = await execute(app, lambda: run_words(app.session, [*words, "--dry"]))
        result.lines = list(result.lines)
        return result

    app.session.require_writable()
    shown = await dry_run()
    if shown.error or not (then or any(plan.changes for plan in shown.plans)):
        shown.data.pop("dry", None)
        await show(app, title, shown)
        return

    async def apply() -> None:
        """On the yes, go ahead; or show a new preview if the command would now do something else."""
        with suppress(PreviewStale):
            if await go_if_unchanged():
                return
        await confirm(app, title, words, then, others, after)
        app.complain(Message("app.preview_stale"))

    async def go_if_unchanged() -> bool:
        """Go ahead if the command would still do what was shown. Else return False, or raise PreviewStale."""
        if not then and words[0] in KINDS:
            # A library kind's own commands make one plan, which the session compares as it applies it.
            await go(shown.plans[0])
            return True
        if _effect(await dry_run()) != _effect(shown):
            return False
        if then:
            await then()
        else:
            await go(None)
        return True

    async def go(previewed: Plan | None) -> None:
        """Run the command, held to the previewed plan if one is given, and show its result."""

        def work() -> Result:
            if not previewed:
                return run_words(app.session, words)
            command, arguments = parse(words)
            with app.session.restricted(to=previewed):  # which `run_words` would lift
                return invoke(app.session, command.name, **vars(arguments))

        result = await execute(app, work)
        if result.error:
            raise Refusal(result.error.code, **result.error.values)
        after()
        await show(app, title, result)

    if not then:
        shown.lines = [Message("app.outcome", summary=line) for line in shown.lines]
    label = Message("app.apply")
    if then and isinstance(title, Message):
        label = title
    go_ahead = yes(label, apply)
    await app.ask(Reader(title, _blocks(app, shown), go_ahead, *others(shown), large=True))


async def run_behind(app: Host, title: Message, words: list[str]) -> None:
    """Run a command that waits on other programs in the background: in a thread, with a session of its own.

    Its steps show in a page that may be closed meanwhile.
    """
    if app.running_behind:
        raise Refusal("app.still_running", what=app.running_behind)
    reader = Reader(title, [], large=True)
    steps_done: list[RenderableType] = []
    loop = asyncio.get_running_loop()
    session = Session(app.session.start, readonly=app.session.readonly)
    session.settings = app.session.settings

    def step(message: Message, done: int, total: int) -> None:
        """Show progress. A step with a total is a bar that the next replaces, and one without stays listed."""
        if not total:
            steps_done.append(styled.text(f"· {message}", "muted"))
        if not reader.is_active:
            app.tell(title, styled.progress(message, done, total))
        elif total:
            reader.page.show([*steps_done, styled.text(styled.progress(message, done, total))])
        else:
            reader.page.show([*steps_done])

    async def finish(result: Result) -> None:
        """Read the library again, and show the result in the page if it is still open, else on the message line."""
        app.running_behind = None
        result.lines = list(result.lines)
        await app.library_sync.read()
        if reader.is_active:
            reader.page.show([*steps_done, *_blocks(app, result)])
        elif result.error:
            app.complain(title, result.error)
        else:
            app.tell(*list(result.lines)[-1:], *result.notices)

    def progress(message: Message, done: int, total: int) -> None:
        loop.call_soon_threadsafe(step, message, done, total)

    def work() -> None:
        """Run the command in the thread, and hand its result or its error to `finish`."""
        try:
            result = run_words(session, words)
        except Refusal as refusal:
            result = Result(error=refusal.message)
        except OSError as error:
            result = Result(
                error=Message("cli.system_error", path=error.filename or "", cause=error.strerror)
            )
        with suppress(RuntimeError):  # the app has been closed
            loop.call_soon_threadsafe(app.call_later, finish, result)

    await app.ask(reader)
    session.progress = progress
    app.running_behind = title
    threading.Thread(target=work, daemon=True).start()


async def do_command(app: Host) -> None:
    """Open the `:` line, and run what is typed there as a script."""

    def offer(text: str) -> None:
        """List on the message line what Tab could complete."""
        options = complete(app.session, text)
        if not options:
            app.tell("")
            return
        last_words = [option.split()[-1] for option in options if option.split()]
        app.tell("  ".join(["Tab:", *last_words]))

    async def submit(text: str) -> None:
        if text.strip() in ("q", "quit"):
            app.exit()
        elif text.strip():
            app.command_history.append(text)
            result = await execute(app, lambda: run_script(app.session, text))
            await show(app, f":{text}", result)

    await app.open_prompt(
        Prompt(
            ":",
            "",
            changed=offer,
            submitted=submit,
            complete=lambda text: complete(app.session, text),
            history=app.command_history,
        )
    )
    offer("")


async def do_sortin(app: Host) -> None:
    """Preview filing every pending thought in mdbase, and do it on a yes."""
    steps.require_writable(app)
    await steps.preview(app, Message("keys.sortin"), lambda: invoke(app.session, "sortin"))


async def do_brief(app: Host) -> None:
    """Show the output of `brief`: what agents are told."""
    await show(app, Message("keys.brief"), await run(app, ["brief"]))


async def do_export(app: Host) -> None:
    """Export all of mdbase, and show the result."""
    await show(app, Message("keys.export"), await run(app, ["mdbase", "export", "--all"]))
