"""A form for any command, made from its entry in the command table."""

from collections.abc import Mapping

from ustht_tui.commands.execution import run_words
from ustht_tui.commands.table import Argument, Command, Effect
from ustht_tui.library.item import Item
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.form import Field, Form
from ustht_tui.tui.dialogs.picker import Choice, Picker, fuzzy
from ustht_tui.tui.flows import commands
from ustht_tui.tui.host import Host

# Switches are never asked for, and nor are these.
_NOT_ASKED = ("--root", "--drafts", "--append-to", "--merge-into", "ids")
_MULTILINE = ("text", "old", "new", "trigger", "fix", "reuse")


async def ask_for_arguments(
    app: Host, command: Command, item: Item | None = None, now: Mapping[str, object] | None = None
) -> None:
    """Ask for a command's arguments in a form, and run it; at once, if there is nothing to ask.

    `item` is what the command's id refers to. `now` has current values: then only those are asked for.
    """
    asking = _CommandForm(app, command, item, now)
    if asking.fields:
        await app.ask(asking.form)
    else:
        await asking.submit({})


class _CommandForm:
    """One form for one command. Only the values that were changed in it are passed on."""

    def __init__(
        self, app: Host, command: Command, item: Item | None, now: Mapping[str, object] | None
    ) -> None:
        self.app = app
        self.command = command
        self.item = item
        self.now = now
        self.body = item.body.strip("\n") if item else ""  # as the person last saw it
        self.creates = command.name.endswith(" new")
        self.arguments = [argument for argument in command.arguments if _can_be_asked(argument)]
        self.given: dict[str, str] = {}
        self.title = f"{command.name} · {say(command.help)}"
        if item and not self.creates:
            self.given["id"] = item.id
            self.title = f"{command.name} · {item.name}"
        self.fields = self._fields()
        if now and not self.fields:
            raise Refusal("app.no_settings")
        self.form = Form(self.title, self.fields, self.submit)

    def _fields(self) -> list[Field]:
        """A field for each argument that isn't given; if current values were passed, only for those that have one."""
        asked = [argument for argument in self.arguments if argument.name not in self.given]
        if self.now is None:
            return [_field(self.command, argument, "") for argument in asked]
        fields = []
        for argument in asked:
            value = self.now.get(argument.name)
            if value is not None:
                fields.append(_field(self.command, argument, str(value)))
        return fields

    async def submit(self, values: dict[str, str]) -> None:
        """Run the command with the form's values."""
        changed = {
            field.name: values[field.name] for field in self.fields if values[field.name] != field.value
        }
        if self.item and "text" in changed:
            changed["text"] += await self._appended_meanwhile(self.item)
        words = _words(self.command, self.arguments, {**self.given, **changed})
        if Effect.WAITS in self.command.effects:
            await self.form.close()
            await commands.run_behind(self.app, Message(self.command.help), words)
        else:
            await self._run(words)

    async def _appended_meanwhile(self, item: Item) -> str:
        """The text that someone else has added to the end of the item's body since the form opened.

        If they changed the body in any other way, saving is refused, and works on the next try.
        """
        await self.app.library_sync.read()
        if not self.now:
            return ""
        items = self.app.library_sync.items()
        bodies = (other.body for other in items if (other.source, other.id) == (item.source, item.id))
        latest = next(bodies, self.body).strip("\n")
        if not latest.startswith(self.body):
            self.body = latest
            raise Refusal("app.changed_meanwhile")
        return latest.removeprefix(self.body)

    async def _run(self, words: list[str]) -> None:
        """Run the words and show the result. After a failure the form stays open."""
        result = await commands.execute(self.app, lambda: run_words(self.app.session, words))
        if result.error and result.data.get("similar"):
            await self._offer_to_join(words, result.data["similar"])
            return
        if result.error and self.fields:
            raise Refusal(result.error.code, **result.error.values)
        await self.form.close()
        if self.creates:
            commands.show_created(self.app, result)
        else:
            await commands.show(self.app, self.title, result)

    async def _offer_to_join(self, words: list[str], similar: list[str]) -> None:
        """Ask whether a new item should join one of the similar ones or stand beside them, and run again."""

        async def choose(flag: str) -> None:
            name_length = len(self.command.name.split())
            await self._run([*words[:name_length], flag, *words[name_length:]])

        choices = []
        for name in similar:
            for flag in ("append-to", "merge-into"):
                label = say(f"app.{flag.replace('-', '_')}_similar", name=name)
                choices.append(Choice(f"--{flag}={name}", label))
        choices.append(Choice("--force", say("app.keep_both")))
        about = [styled.text(Message("app.similar_exists"))]
        await self.app.ask(Picker(self.title, fuzzy(choices), choose, about=about))


def _can_be_asked(argument: Argument) -> bool:
    return "action" not in argument.options and argument.names[0] not in _NOT_ASKED


def _field(command: Command, argument: Argument, value: str) -> Field:
    """The form's field for an argument. Its label has the name, `*` if it is required, and the help."""
    name = argument.name
    label = name.replace("_", " ")
    if not argument.is_flag and argument.options.get("nargs") not in ("?", "*"):
        label += " *"
    hint = " | ".join(argument.options.get("choices", ()))
    multiline = name in _MULTILINE and not command.name.endswith(" supersede")  # whose OLD and NEW are ids
    return Field(name, f"{label}\t{say(argument.help)}", value, hint, multiline)


def _words(command: Command, arguments: list[Argument], values: dict[str, str]) -> list[str]:
    """The command line for these values, spelled so that none can be taken for a flag."""
    words = command.name.split()
    positional = []
    for argument in arguments:
        if argument.name not in values:
            continue
        if argument.is_flag:
            words.append(f"{argument.names[0]}={values[argument.name]}")
        else:
            positional.append(values[argument.name])
    if positional:
        words += ["--", *positional]
    return words
