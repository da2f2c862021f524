"""Setting how many characters of entries a hook tells at once."""

from ustht_tui.agents.registry import AGENTS
from ustht_tui.commands.execution import invoke_for_app
from ustht_tui.config.settings import OPTIONS, fits, kind_of
from ustht_tui.features.conversations.room import room_of
from ustht_tui.features.setup.installed import installed_hooks
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.session.session import Session
from ustht_tui.text.display import fold
from ustht_tui.tui.dialogs.form import Field, Form
from ustht_tui.tui.flows import steps
from ustht_tui.tui.host import Host

_KEY = "brief.characters"
_OPTION = OPTIONS[_KEY]


async def do_brief_budget(app: Host) -> None:
    """Ask for the budget and save it, and name the agents whose hooks can't carry it yet."""
    steps.require_writable(app)
    settings = app.session.settings

    async def save(values: dict[str, str]) -> None:
        budget = _checked(values["characters"])
        result = invoke_for_app(app.session, "save-setting", key=_KEY, value=budget)
        if not result.notices:  # or the project's own setting wins
            settings.values[_KEY] = budget
            result.notices += _too_small(app.session)
        await form.close()
        steps.after_store_change(app, result)

    label = say("room.budget_field", default=_OPTION.default)
    field = Field("characters", label, str(settings.brief_characters), selected=True)
    form = Form(Message("room.budget_title"), [field], save)
    await app.ask(form)


def _checked(typed: str) -> int:
    digits = fold(typed).strip().replace(",", "").replace("_", "")
    if not (digits.isdecimal() and len(digits) < 10 and fits(_OPTION, int(digits))):
        raise Refusal("config.wrong_type", key=_KEY, kind=kind_of(_OPTION))
    return int(digits)


def _too_small(session: Session) -> list[Message]:
    """A notice for each agent whose installed hooks carry less than the budget."""
    notices = []
    for agent in AGENTS.values():
        room = room_of(session, agent)
        if room.is_short and installed_hooks(session.folder, agent):
            notices.append(
                Message("room.needs_install", title=agent.title, tool=agent.name, carried=room.carried)
            )
    return notices
