"""Starting a store, and its two switches."""

import os
from argparse import Namespace

from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.features.setup.capture_off import note_capture_chosen
from ustht_tui.files.plan import Plan
from ustht_tui.messages import LANGUAGES, Message, Refusal, current_language
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store, init_store, make_on_first_use, restore_and_back_up
from ustht_tui.session.waiting_store import keep_capture, move_in
from ustht_tui.store.backups import deleted_store
from ustht_tui.store.edit import capture
from ustht_tui.store.format.layout import DEFINE, INDEX
from ustht_tui.store.store_files import FOLDER

STATE = arg("state", help="cli.state", nargs="?", choices=("on", "off"), type=str.lower)


@command(
    "init",
    "cli.init",
    arg("--dialect", help="cli.dialect", choices=LANGUAGES),
    arg("--restore", help="git.restore", action="store_true"),
    effects=Effect.STORE,
)
def init(session: Session, arguments: Namespace) -> Result:
    if session.folder != session.start:  # a worktree shares the main store
        session.move_to(session.start)
    if session.store.is_waiting:
        return _init_after_waiting(session, arguments)
    return _init(session, arguments)


def _init_after_waiting(session: Session, arguments: Namespace) -> Result:
    """Give the project a `.ustht/`, with the thoughts that wait for it and their capture switch."""
    store = session.read_store()
    own = session.project / FOLDER
    is_new = not os.path.lexists(own)
    fits = store.exists and arguments.dialect in (None, store.dialect.name) and not arguments.restore
    if is_new and fits and session.writes:
        make_on_first_use(session)
        move_in(session)
        session.notices[:] = [notice for notice in session.notices if notice.code != "waiting.moved_in"]
        made = Message("thoughts.initialised", path=own)
        return Result([made], data={"changed": True, "message": made})
    captures = store.define.instant
    store.move_to(own)
    result = _init(session, arguments)
    if is_new and captures and session.writes:
        keep_capture(session, is_on=True)
    return result


def _init(session: Session, arguments: Namespace) -> Result:
    if not (arguments.restore and session.writes):
        return _create_or_complete(session, arguments)
    if not session.store.exists:
        deleted_store.set_aside(session.store)
    restored = deleted_store.take_back(session.store)
    session.notices[:] = [notice for notice in session.notices if notice.code != "git.set_aside"]
    result = _create_or_complete(session, arguments)
    if restored and not result.data.get("changed"):
        result = Result([restored], data={"changed": True})
    session.notices += restore_and_back_up(session)
    return result


def _create_or_complete(session: Session, arguments: Namespace) -> Result:
    store = session.read_store() if session.store.exists else session.store
    if store.files and not capture.is_partial(store):
        return Result.of(Plan(Message("cli.already_initialised", path=store.root)))
    dialect = current_language()
    if store.days() or store.document(INDEX).data:  # a partial store keeps its own
        dialect = store.dialect.name
    from ustht_tui.features.projects.projects import remember
    from ustht_tui.features.setup.health import setups

    result = Result.of(init_store(session, arguments.dialect or dialect))
    if any(setup.hook_files for setup in setups(session)):  # they came before there was a store to list
        remember(session)
    return result


def _switch(session: Session, name: str, state: str | None) -> Result:
    """Set one of the store's switches, or without a state, show it."""
    if state is None:
        state = session.read_store().define.switches[name]
        return Result([Message(f"thoughts.{name}_{state}")], data={name: state})
    is_already_on = state == "on" == session.read_store().define.switches[name]
    if not is_already_on:  # what is told and what is captured is the person's choice
        session.require_person()
    plan = change_store(
        session, lambda store: capture.switch(store, name, state == "on"), needs_skill=name != "skill"
    )
    plan.result[name] = state
    return Result.of(plan)


def _has_shared_switch(session: Session) -> bool:
    """Whether the store's own switch is not the one to set: git shares it, or hooks don't read it."""
    from ustht_tui.features.setup.strangers import is_unaccepted

    store = session.read_store()
    if store.is_personal or store.is_waiting:
        return False
    if is_unaccepted(session):
        return True
    return bool(session.personal.exists and store.checkout and store.define.skill)


@command(
    "skill",
    "cli.skill",
    STATE,
    arg("--shared", help="waiting.arg_shared", action="store_true"),
    effects=Effect.STORE,
)
def skill(session: Session, arguments: Namespace) -> Result:
    """Switch the project on or off. For a person with a personal store, off is kept out of what git shares."""
    if arguments.shared and session.store.stands_in:
        raise Refusal("waiting.not_in_use", path=session.project / FOLDER / DEFINE)
    if arguments.state == "off" and not arguments.shared and _has_shared_switch(session):
        session = session.without_store()
    return _switch(session, "skill", arguments.state)


@command("instant", "cli.instant", STATE, effects=Effect.STORE)
def instant(session: Session, arguments: Namespace) -> Result:
    result = _switch(session, "instant", arguments.state)
    if arguments.state and session.writes and not (session.agent or session.store.is_personal):
        note_capture_chosen(session, is_off=arguments.state == "off")
    return result
