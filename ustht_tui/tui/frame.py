"""What surrounds the panes: the header, the standing advice on the message line, and the footer."""

from collections.abc import Iterator
from typing import NamedTuple

from rich.text import Text

from ustht_tui.commands.actions import ACTIONS
from ustht_tui.messages import Message, say
from ustht_tui.store.format import stamps
from ustht_tui.tui import styled
from ustht_tui.tui.clicks import pressing
from ustht_tui.tui.host import Host
from ustht_tui.tui.sizes import SLIM_BELOW

_SORTIN_HINT_AFTER = 5  # pending thoughts in one day


class Badge(NamedTuple):
    """A state in the header."""

    text: Text
    short: Text | None = None  # for a header with little room; without it, the badge is left out first


def _badge(app: Host, action: str, words: object, style: str, *, short: object) -> Badge:
    """A state that starts with the key that deals with it. A click presses that key."""
    key = app.keymap.label(action)
    text = pressing(key, styled.line(f"{key} {words}", style))
    return Badge(text, pressing(key, styled.line(f"{key} {short}", style)))


def _lasting(text: Text) -> Badge:
    """A state that keeps its place and its words."""
    return Badge(text, text)


def header(app: Host, width: int) -> Text:
    """The project's name on the left, and on the right as many states as fit."""
    project = app.session.project.name
    if app.session.store.is_personal:
        project = say("personal.label")
    name = styled.line(project)
    if width < SLIM_BELOW:
        left = Text.assemble(" ", (name.plain, "heading"))
    else:
        left = Text.assemble((" ustht", "heading"), " · ", name)
    right = _fitted(_states(app), width - min(left.cell_len, width // 4) - 3)
    left.truncate(max(0, width - right.cell_len - 3), overflow="ellipsis", pad=True)
    return Text.assemble(left, "  ", right)


def _fitted(badges: list[Badge], width: int) -> Text:
    """Join the badges. To fit, from the last on: leave out the routine ones, shorten the rest, leave those out."""
    while len(badges) > 1 and sum(badge.text.cell_len + 3 for badge in badges) - 3 > width:
        routine = [index for index, badge in enumerate(badges) if badge.short is None]
        long = [index for index, badge in enumerate(badges) if badge.short != badge.text]
        if routine:
            del badges[routine[-1]]
        elif long:
            badges[long[-1]] = _lasting(badges[long[-1]].short or Text())
        else:
            badges.pop()
    return Text(" · ", "muted").join(badge.text for badge in badges)


def _states(app: Host) -> list[Badge]:
    """The header's states, the most important first, since a narrow terminal loses the last."""
    if not app.session.store.exists:
        return [*_alerts(app), _lasting(Text(say("app.store_missing"), "warning"))]
    return [*_alerts(app), *_agent_states(app), *_store_states(app)]


def _alerts(app: Host) -> Iterator[Badge]:
    """The states that call for attention: unreviewed edits, limits on this session, problems, and other projects."""
    session = app.session
    edits = len(app.change_sync.changes)
    if edits:
        count = Text(say("changes.count", count=edits), "warning")
        yield _lasting(pressing(app.keymap.label("inbox"), count))
    if session.readonly:
        yield _lasting(Text(say("app.readonly"), "warning"))
    if session.interval:
        yield _lasting(Text(say("app.ignoring_since", time=session.interval.since), "warning"))
    cut_off = agents_not_told(app)
    if _is_unaccepted(app):
        yield _badge(app, "setup", say("setup.header"), "warning", short="✗")
    elif cut_off:
        yield _badge(app, "agents", say("reach.not_told", titles=", ".join(cut_off)), "warning", short="✗")
    problems = _problem_count(app)
    if problems:
        yield _badge(app, "doctor", problems, "warning", short=problems)
    left_out = len(app.delivery_sync.left_out)
    if left_out:
        yield _badge(app, "why", say("why.header", count=left_out), "warning", short=left_out)
    elsewhere = app.project_sync.waiting
    if elsewhere:
        yield _badge(app, "projects", say("projects.elsewhere", count=elsewhere), "accent", short=elsewhere)


def _is_unaccepted(app: Host) -> bool:
    return bool(app.agent_sync and app.agent_sync.is_unaccepted)


def agents_not_told(app: Host) -> list[str]:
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
    """How many kinds of problem keep a rule from an agent, or lose or leak something. Muted ones don't count."""
    problems = [finding.problem for finding in app.store_sync.checkup.findings]
    problems += app.config_problems
    if app.agent_sync:
        problems += app.agent_sync.problems
    return app.library_sync.urgent_count(problems)


def _agent_states(app: Host) -> Iterator[Badge]:
    """The agents' proposals, and their live conversations."""
    agents = app.agent_sync
    if agents is None:
        return
    proposals = len(agents.proposals)
    if proposals:
        yield _badge(app, "resort", say("watch.proposal_count", count=proposals), "warning", short=proposals)
    live = len(agents.conversations.live)
    if live:
        yield _badge(app, "agents", say("watch.live_count", count=live), "good", short=live)


def _store_states(app: Host) -> Iterator[Badge]:
    """How the store is watched, whether the skill and instant capture are on, and when thoughts were last filed."""
    define = app.session.store.define
    if app.session.store.is_waiting and not app.session.store.stands_in:
        yield Badge(Text(say("waiting.badge")))
    if app.store_sync.watcher.live:
        yield Badge(Text(say("app.live"), "good"))
    else:
        yield _lasting(Text(say("app.polling"), "warning"))
    if define.skill:
        yield Badge(Text(say("app.skill_on"), "not dim"))
    elif app.change_sync.skill_off_waits:
        yield _lasting(pressing(app.keymap.label("inbox"), Text(say("reviewed.skill_off_label"), "warning")))
    else:
        yield _lasting(pressing(app.keymap.label("skill"), Text(say("app.skill_off"), "bold")))
    if define.instant:
        yield Badge(Text(say("app.instant_on")))
    else:
        yield _lasting(pressing(app.keymap.label("instant"), Text(say("app.instant_off"))))
    if define.last_sortin:
        yield Badge(styled.line(say("app.last_sortin", when=_short_time(define.last_sortin))))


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
        if store.stands_in:
            return styled.text(Message("waiting.off_advice", key=label("skill")), "warning")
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
    if _is_unaccepted(app):
        return styled.text(Message("setup.advice", key=label("setup")), "warning")
    busiest_day = max((len(entries) for _, entries in app.inbox.parts()), default=0)
    if busiest_day > _SORTIN_HINT_AFTER and app.pane is app.inbox:
        return styled.text(Message("app.suggest_sortin", count=busiest_day, key=label("sortin")), "muted")
    if app.agent_sync and app.agent_sync.to_set_up:
        title = app.agent_sync.to_set_up.title
        return styled.text(Message("watch.suggest", key=label("setup"), title=title), "muted")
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
