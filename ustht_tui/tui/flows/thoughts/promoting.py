"""Asking where a thought, or what an edit says, is to be promoted to."""

from pathlib import Path

from ustht_tui.features.promotion import homes
from ustht_tui.library.kinds import HOMES
from ustht_tui.messages import Message, say
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.form import Field, Form
from ustht_tui.tui.dialogs.picker import Choice, Picker, fuzzy
from ustht_tui.tui.flows import steps
from ustht_tui.tui.flows.commands import confirm, run
from ustht_tui.tui.host import Host

_COPIES_SHOWN = 2


async def choose_home(app: Host, text: str, name: str, words: list[str], origin: Path | None = None) -> None:
    """Ask which kind of library item `text` becomes and what it is called, then run the command that `words` start.

    Items that already say the same are warned of, except `origin`, the file that the text comes from.
    """
    await app.library_sync.ready()
    advice = homes.recommend(text)
    offered = sorted(HOMES, key=lambda home: home != advice.home)
    choices = []
    for home in offered:
        note = say("app.recommended") if home == advice.home else ""
        choices.append(Choice(home, say(f"app.home_{home}"), note, also=home))
    about = [styled.line(text, "bold"), styled.text(advice.reason, "muted")]
    others = (item for item in app.library_sync.items() if item.path != origin)
    for item in homes.already_elsewhere(text, others)[:_COPIES_SHOWN]:
        already = Message("app.already_in", source=Message(f"app.{item.source}"), name=item.name)
        about.append(styled.line(already, "warning"))

    async def name_it(home: str) -> None:
        command = [*words, "--to", home, "--yes"]
        if "name" not in HOMES[home].promotion_options:
            await confirm(app, Message(f"app.home_{home}"), command)
            return

        async def create(values: dict[str, str]) -> None:
            steps.report(app, await run(app, [*command, f"--name={values['name']}"], closing=form))

        form = Form(Message(f"app.home_{home}"), [Field("name", say("app.name"), name)], create)
        await app.ask(form)

    await app.ask(Picker(Message("keys.promote"), fuzzy(choices), name_it, about=about))
