"""What surrounds the panes: the header, the standing advice on the message line, and the footer."""

from collections.abc import Iterator

from rich.text import Text

from ustht_tui.commands.actions import ACTIONS
from ustht_tui.features.conversations.presence import is_live
from ustht_tui.messages import Message, say
from ustht_tui.store.format import stamps
from ustht_tui.tui import styled
from ustht_tui.tui.host import Host

_TITLE_WIDTH = len(" ustht · ")
_SORTIN_HINT_AFTER = 5  # pending thoughts in one day


def header(app: Host, width: int) -> Text:
    """The project's name on the left, and on the right as many states as fit."""
    project = app.session.project.name
    if app.session.store.is_personal:
        project = say("personal.label")
    name_width = min(Text(project).cell_len + 4, width // 4)
    states = _states(app)
    while len(states) > 1 and Text(" · ").join(states).cell_len > width - _TITLE_WIDTH - name_width:
        states.pop()
    right = Text(" · ", "muted").join(states)
    left = Text.assemble((" ustht", "heading"), styled.line(f" · {project}"))
    left.truncate(max(0, width - right.cell_len - 2), overflow="ellipsis", pad=True)
    return Text.assemble(left, " ", right)


def _states(app: Host) -> list[Text]:
    """The header's states, the most important first, since a narrow terminal loses the last."""
    if not app.session.store.exists:
        return [*_alerts(app), Text(say("app.store_missing"), "warning")]
    return [*_alerts(app), *_agent_states(app), *_store_states(app)]


def _alerts(app: Host) -> Iterator[Text]:
    """The states that call for attention: unreviewed edits, limits on this session, problems, and other projects."""
    session = app.session
    label = app.keymap.label
    edits = len(app.change_sync.changes)
    if edits:
        yield Text(say("changes.count", count=edits), "warning")
    if session.readonly:
        yield Text(say("app.readonly"), "warning")
    if session.interval:
        yield Text(say("app.ignoring_since", time=session.interval.since), "warning")
    cut_off = _cut_off(app)
    if cut_off:
        yield Text(f"{label('agents')} {say('reach.not_told', titles=', '.join(cut_off))}", "warning")
    problems = _problem_count(app)
    if problems:
        yield Text(f"{label('doctor')} {problems}", "warning")
    left_out = len(app.delivery_sync.left_out)
    if left_out:
        yield Text(f"{label('why')} {say('why.header', count=left_out)}", "warning")
    elsewhere = app.project_sync.waiting
    if elsewhere:
        yield Text(f"{label('projects')} {say('projects.elsewhere', count=elsewhere)}", "accent")


def _cut_off(app: Host) -> list[str]:
    """The titles of the agents that the hooks tell nothing, unless the person dismissed the cause."""
    if app.agent_sync is None:
        return []
    titles = []
    for setup in app.agent_sync.setups:
        causes = [obstacle.problem for obstacle in setup.obstacles if obstacle.blocks_all]
        if app.library_sync.needing_action(causes):
            titles.append(setup.agent.title)
    return titles


def _problem_count(app: Host) -> int:
    """How many problems in the store, the settings, the agents' setups and the library need action.

    Hints and muted problems don't count. The library's are not in `problems`: `to_mend` is their ready-made count.
    """
    problems = [finding.problem for finding in app.store_sync.checkup.findings]
    problems += app.config_problems
    if app.agent_sync:
        problems += app.agent_sync.problems
    return app.library_sync.needing_action(problems) + app.library_sync.to_mend


def _agent_states(app: Host) -> Iterator[Text]:
    """The agents' proposals, and their live conversations."""
    agents = app.agent_sync
    if agents is None:
        return
    label = app.keymap.label
    if agents.proposals:
        yield Text(f"{label('resort')} {say('watch.proposal_count', count=len(agents.proposals))}", "warning")
    live = sum(is_live(conversation) for conversation in agents.conversations)
    if live:
        yield Text(f"{label('agents')} {say('watch.live_count', count=live)}", "good")


def _store_states(app: Host) -> Iterator[Text]:
    """How the store is watched, whether the skill and instant capture are on, and when thoughts were last filed."""
    define = app.session.store.define
    if app.store_sync.watcher.live:
        yield Text(say("app.live"), "good")
    else:
        yield Text(say("app.polling"), "warning")
    if define.skill:
        yield Text(say("app.skill_on"), "not dim")
    elif app.change_sync.skill_off_waits:
        yield Text(say("reviewed.skill_off_label"), "warning")
    else:
        yield Text(say("app.skill_off"), "bold")
    yield Text(say("app.instant_on" if define.instant else "app.instant_off"))
    yield styled.line(say("app.last_sortin", when=_short_time(define.last_sortin or say("cli.never"))))


def _short_time(stamp: str) -> str:
    """Leave out the date if it is today's, and the year if it is this one."""
    today = stamps.today()
    year = today.partition("-")[0]
    return stamp.removeprefix(f"{today} ").removeprefix(f"{year}-")


def standing_advice(app: Host) -> Text:
    """What the message line says while nothing has just happened: the most urgent piece of advice, if any."""
    store = app.session.store
    label = app.keymap.label
    if store.exists and not store.define.skill:
        if app.change_sync.skill_off_waits:
            return styled.text(Message("reviewed.skill_off_advice"), "warning")
        return styled.text(Message("app.skill_is_off", key=label("skill")), "warning")
    codes = [finding.problem.message.code for finding in app.store_sync.checkup.findings]
    questions = codes.count("git.disagreement")
    if questions:
        return styled.text(Message("git.open_questions", count=questions, key=label("doctor")), "warning")
    expired = codes.count("shaping.expired")
    if expired:
        return styled.text(Message("shaping.expired_advice", count=expired, key=label("expired")), "warning")
    if app.session.readonly:
        return Text()
    busiest_day = max((len(entries) for _, entries in app.inbox.parts()), default=0)
    if busiest_day > _SORTIN_HINT_AFTER and app.pane is app.inbox:
        return styled.text(Message("app.suggest_sortin", count=busiest_day, key=label("sortin")), "muted")
    if app.agent_sync and app.agent_sync.to_set_up:
        title = app.agent_sync.to_set_up.title
        return styled.text(Message("watch.suggest", key=label("agents"), title=title), "muted")
    return Text()


def footer(app: Host, width: int) -> Text:
    """The focused pane's main keys, as many as fit."""
    pairs = []
    for action in ACTIONS:
        if app.pane.scope in action.footer and app.keymap.keys[action.id]:
            hint = app.pane.hint_for(action)
            if hint:
                pairs.append((app.keymap.label(action.id), hint))
    return Text.assemble(" ", styled.hints(pairs, width - 1))
