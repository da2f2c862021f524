"""The store's switches, creating a store, and the theme and language."""

from ustht_tui.config.themes import theme_files
from ustht_tui.messages import Message, current_language, say, set_language
from ustht_tui.thoughts.edit import capture
from ustht_tui.tui import styled
from ustht_tui.tui.app import UsthtApp
from ustht_tui.tui.dialogs.picker import Choice, Picker, fuzzy
from ustht_tui.tui.flows import shared
from ustht_tui.workspace.preferences import save_setting

_LANGUAGE_NAMES = {"en": "English", "zh": "中文"}


async def offer_store(app: UsthtApp) -> None:
    async def create(dialect: str | None) -> None:
        if dialect:
            app.chores.finish("load")
            shared.after_store_change(app, app.session.init_store(dialect))

    dialects = sorted(_LANGUAGE_NAMES, key=lambda name: name != current_language())
    choices = [Choice(name, say(f"app.create_{name}"), also=name) for name in dialects]
    choices.append(Choice(None, say("app.not_now")))
    about = [styled.text(Message("app.create_about", path=app.session.project))]
    await app.ask(Picker(Message("app.create_title"), fuzzy(choices), create, about=about))


async def do_skill(app: UsthtApp) -> None:
    shared.change(
        app, lambda store: capture.switch(store, "skill", not store.define.skill), needs_skill=False
    )


async def do_instant(app: UsthtApp) -> None:
    shared.change(app, lambda store: capture.switch(store, "instant", not store.define.instant))


async def _choose_setting(app: UsthtApp, key: str, labels: dict[str, str]) -> None:
    settings = app.session.settings

    async def choose(value: str) -> None:
        settings.values[key] = value
        set_language(settings.language)
        app.styling.renew()
        app.footer.refresh()
        if not app.session.readonly:
            shared.report(app, save_setting(app.session, key, value))

    in_use = say("app.in_use")
    choices = [
        Choice(name, label, in_use * (name == settings.values[key]), name) for name, label in labels.items()
    ]
    await app.ask(Picker(Message(f"keys.{key}"), fuzzy(choices), choose))


async def do_theme(app: UsthtApp) -> None:
    await _choose_setting(app, "theme", {name: name for name in theme_files()})


async def do_language(app: UsthtApp) -> None:
    await _choose_setting(app, "language", {**_LANGUAGE_NAMES, "auto": say("app.follow_locale")})
