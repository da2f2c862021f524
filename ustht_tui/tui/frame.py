"""The header and the footer."""

from collections.abc import Iterator

from rich.text import Text

from ustht_tui.commands.actions import ACTIONS
from ustht_tui.messages import Message, say
from ustht_tui.store.edit.capture import SORTIN_HINT_AFTER
from ustht_tui.store.format import stamps
from ustht_tui.tui import styled
from ustht_tui.tui.host import Host


def header(app: Host, width: int) -> Text:
    states = _states(app)
    name = min(Text(app.session.project.name).cell_len + 4, width // 4)
    while len(states) > 1 and Text(" · ").join(states).cell_len > width - 9 - name:
        states.pop()
    right = Text(" · ", "muted").join(states)
    left = Text.assemble((" ustht", "heading"), styled.line(f" · {app.session.project.name}"))
    left.truncate(max(0, width - right.cell_len - 2), overflow="ellipsis", pad=True)
    return Text.assemble(left, " ", right)


def _states(app: Host) -> list[Text]:
    """The most important first: a narrow terminal loses the last."""
    session, store = app.session, app.session.store
    states = [Text(say("app.readonly"), "warning")] if session.readonly else []
    if session.interval:
        states.append(Text(say("app.ignoring_since", time=session.interval.since), "warning"))
    problems = [*(finding.problem for finding in app.store_sync.checkup.findings), *app.config_problems]
    problems += app.agent_sync.problems if app.agent_sync else ()
    if count := app.library_sync.needing_action(problems) + app.library_sync.to_mend:
        states.append(Text(f"{app.keymap.label('doctor')} {count}", "warning"))
    if waiting := app.project_sync.waiting:
        states.append(
            Text(f"{app.keymap.label('projects')} {say('projects.elsewhere', count=waiting)}", "accent")
        )
    if waiting := len(app.change_sync.changes):
        states.insert(0, Text(say("changes.count", count=waiting), "warning"))
    if not store.exists:
        return [*states, Text(say("app.store_missing"), "warning")]
    define, live = store.define, app.store_sync.watcher.live
    last = (
        (define.last_sortin or say("cli.never"))
        .removeprefix(f"{stamps.today()} ")
        .removeprefix(stamps.today()[:5])
    )
    return [
        *states,
        *_agent_states(app),
        Text(say("app.live" if live else "app.polling"), "good" if live else "warning"),
        Text(say("app.skill_on" if define.skill else "app.skill_off"), "not dim" if define.skill else "bold"),
        Text(say("app.instant_on" if define.instant else "app.instant_off")),
        styled.line(say("app.last_sortin", when=last)),
    ]


def _agent_states(app: Host) -> Iterator[Text]:
    agents, label = app.agent_sync, app.keymap.label
    if agents and agents.proposals:
        yield Text(f"{label('resort')} {say('watch.proposal_count', count=len(agents.proposals))}", "warning")
    if agents and (live := sum(conversation.is_live for conversation in agents.conversations)):
        yield Text(f"{label('agents')} {say('watch.live_count', count=live)}", "good")


def standing_advice(app: Host) -> Text:
    """What the message line says while nothing has just happened."""
    store, label = app.session.store, app.keymap.label
    if store.exists and not store.define.skill:
        return styled.text(Message("app.skill_is_off", key=label("skill")), "warning")
    findings = app.store_sync.checkup.findings
    if questions := sum(finding.problem.message.code == "git.disagreement" for finding in findings):
        return styled.text(Message("git.open_questions", count=questions, key=label("doctor")), "warning")
    if expired := sum(finding.problem.message.code == "shaping.expired" for finding in findings):
        return styled.text(Message("shaping.expired_advice", count=expired, key=label("expired")), "warning")
    busiest = max((len(entries) for _, entries in app.inbox.parts()), default=0)
    if busiest > SORTIN_HINT_AFTER and app.pane is app.inbox and not app.session.readonly:
        return styled.text(Message("app.suggest_sortin", count=busiest, key=label("sortin")), "muted")
    if app.agent_sync and (agent := app.agent_sync.to_set_up) and not app.session.readonly:
        return styled.text(Message("watch.suggest", key=label("agents"), title=agent.title), "muted")
    return Text()


def footer(app: Host, width: int) -> Text:
    shown = [action for action in ACTIONS if app.pane.scope in action.footer and app.keymap.keys[action.id]]
    pairs = [(app.keymap.label(action.id), hint) for action in shown if (hint := app.pane.hint_for(action))]
    return Text.assemble(" ", styled.hints(pairs, width - 1))
