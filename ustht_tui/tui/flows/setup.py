"""The store's switches, creating a store, and the theme and language."""

from ustht_tui.commands.execution import invoke, invoke_for_app
from ustht_tui.config.themes import theme_files
from ustht_tui.features.projects.projects import remember
from ustht_tui.messages import Message, current_language, say, set_language
from ustht_tui.store.format.define import on_off
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.afterwards import Afterwards
from ustht_tui.tui.dialogs.picker import Choice, Picker, fuzzy
from ustht_tui.tui.flows import steps
from ustht_tui.tui.flows.everywhere import do_setup, lacks_hooks
from ustht_tui.tui.host import Host
from ustht_tui.tui.sync.chores import Chore

_LANGUAGE_NAMES = {"en": "English", "zh": "中文"}


async def offer_store(app: Host) -> None:
    """Offer to create a store in this project, in either language."""

    async def create(dialect: str | None) -> None:
        if dialect:
            app.store_sync.chores.finish(Chore.LOAD)
            steps.after_store_change(app, invoke(app.session, "init", dialect=dialect))
            await _offer_next_steps(app)
        elif lacks_hooks(app):  # they serve a project without a store too
            await do_setup(app)

    dialects = sorted(_LANGUAGE_NAMES, key=lambda name: name != current_language())
    choices = [Choice(name, say(f"app.create_{name}"), also=name) for name in dialects]
    choices.append(Choice(None, say("app.not_now")))
    about = [styled.text(Message("app.create_about", path=app.session.project))]
    await app.ask(Picker(Message("app.create_title"), fuzzy(choices), create, about=about))


async def _offer_next_steps(app: Host) -> None:
    """After creating a store, offer to set up the agents' hooks, and then to harvest their logs."""
    from ustht_tui.tui.flows.thoughts.harvest import (  # only a first run needs it
        offer_harvest,
        tools_with_logs,
    )

    async def after_hooks() -> None:
        if app.agent_sync:
            app.agent_sync.read()
        tools = tools_with_logs(app)
        if tools:
            await offer_harvest(app, tools)

    remember(app.session)
    if lacks_hooks(app):
        await app.ask(Afterwards(after_hooks, app.complain))
        await do_setup(app)
    else:
        await after_hooks()


async def do_skill(app: Host) -> None:
    """Turn the store's `skill` switch on or off."""
    steps.change(app, "skill", state=on_off(not app.session.store.define.skill))


async def do_instant(app: Host) -> None:
    """Turn instant capture on or off."""
    steps.change(app, "instant", state=on_off(not app.session.store.define.instant))


async def _choose_setting(app: Host, key: str, labels: dict[str, str]) -> None:
    """Let the person pick a setting's value, then apply and save it. `labels` has each value's label."""
    settings = app.session.settings

    async def choose(value: str) -> None:
        settings.values[key] = value
        set_language(settings.language)
        app.restyle()
        if not app.session.readonly:
            steps.report(app, invoke_for_app(app.session, "save-setting", key=key, value=value))

    choices = []
    for value, label in labels.items():
        note = say("app.in_use") if value == settings.values[key] else ""
        choices.append(Choice(value, label, note, also=value))
    await app.ask(Picker(Message(f"keys.{key}"), fuzzy(choices), choose))


async def do_theme(app: Host) -> None:
    await _choose_setting(app, "theme", {name: name for name in theme_files()})


async def do_alert(app: Host) -> None:
    labels = {"off": say("alert.off"), "bell": say("alert.bell"), "notify": say("alert.notify")}
    await _choose_setting(app, "alert", labels)


async def do_language(app: Host) -> None:
    await _choose_setting(app, "language", {**_LANGUAGE_NAMES, "auto": say("app.follow_locale")})
