"""A form for any command, made from its entry in the command table."""

from collections.abc import Mapping

from ustht_tui.commands.execution import run_words
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Argument, Command, Effect
from ustht_tui.library.item import Item
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.form import Field, Form
from ustht_tui.tui.dialogs.picker import Choice, Picker, fuzzy
from ustht_tui.tui.flows import commands
from ustht_tui.tui.host import Host

_NOT_ASKED = ("--root", "--drafts", "--append-to", "--merge-into", "ids")
_MULTILINE = ("text", "old", "new", "trigger", "fix", "reuse")


async def ask_for_arguments(
    app: Host, command: Command, item: Item | None = None, now: Mapping[str, object] | None = None
) -> None:
    """`item` is what the command's id refers to. With `now`, only those values are asked for, and sent if changed."""
    body = item.body.strip("\n") if item else ""
    creating = command.name.endswith(" new")
    arguments = [a for a in command.arguments if "action" not in a.options and a.names[0] not in _NOT_ASKED]
    given = {"id": item.id} if item and not creating else {}
    asked = {a.name for a in arguments if now is None or now.get(a.name) is not None} - given.keys()
    if now and not asked:
        raise Refusal("app.no_settings")
    fields = [_field(command, a, (now or {}).get(a.name)) for a in arguments if a.name in asked]
    title = f"{command.name} · {item.name if given and item else say(command.help)}"

    async def submit(values: dict[str, str]) -> None:
        changed = {field.name: values[field.name] for field in fields if values[field.name] != field.value}
        if item and "text" in changed:
            await keep_outside_edits(changed)
        words = _words(command, arguments, {**given, **changed})
        if Effect.WAITS in command.effects:
            await form.close()
            await commands.run_behind(app, Message(command.help), words)
        else:
            await finish(words)

    async def keep_outside_edits(changed: dict[str, str]) -> None:
        nonlocal body
        await app.library_sync.read()
        found = (
            other.body
            for other in app.library_sync.items()
            if item and (other.source, other.id) == (item.source, item.id)
        )
        before, latest = body, next(found, body).strip("\n")
        if now and latest.startswith(before):
            changed["text"] += latest.removeprefix(before)
        elif now:
            body = latest
            raise Refusal("app.changed_meanwhile")

    async def finish(words: list[str]) -> None:
        result = await commands.execute(app, lambda: run_words(app.session, words))
        if result.error and result.data.get("similar"):
            await offer_to_join(words, result)
            return
        if result.error and fields:
            raise Refusal(result.error.code, **result.error.values)
        await form.close()
        if creating:
            commands.show_created(app, result)
        else:
            await commands.show(app, title, result)

    async def offer_to_join(words: list[str], result: Result) -> None:
        async def choose(flag: str) -> None:
            await finish([*words[:2], flag, *words[2:]])

        choices = [
            Choice(f"--{flag}={similar}", say(f"app.{flag.replace('-', '_')}_similar", name=similar))
            for similar in result.data["similar"]
            for flag in ("append-to", "merge-into")
        ]
        choices.append(Choice("--force", say("app.keep_both")))
        await app.ask(
            Picker(title, fuzzy(choices), choose, about=[styled.text(Message("app.similar_exists"))])
        )

    form = Form(title, fields, submit)
    await (app.ask(form) if fields else submit({}))


def _field(command: Command, argument: Argument, value: object) -> Field:
    name = argument.name
    required = not argument.is_flag and argument.options.get("nargs") not in ("?", "*")
    hint = " | ".join(argument.options.get("choices", ()))
    multiline = name in _MULTILINE and not command.name.endswith(" supersede")  # whose OLD and NEW are ids
    return Field(
        name,
        f"{name.replace('_', ' ')}{' *' * required}\t{say(argument.help)}",
        "" if value is None else str(value),
        hint,
        multiline,
    )


def _words(command: Command, arguments: list[Argument], values: dict[str, str]) -> list[str]:
    present = [
        (argument.names[0], values[argument.name]) for argument in arguments if argument.name in values
    ]
    flags = [f"{name}={value}" for name, value in present if name.startswith("-")]
    positional = [value for name, value in present if not name.startswith("-")]
    return [*command.name.split(), *flags, *(["--", *positional] if positional else [])]
