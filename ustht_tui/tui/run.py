"""Starting the app, and leaving the terminal as it was found."""

import asyncio
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ustht_tui.features.projects.projects import remember
from ustht_tui.files import disk
from ustht_tui.messages import Message, set_language
from ustht_tui.session.session import Session
from ustht_tui.tui import styled
from ustht_tui.tui.hangup import forgive_lost_output, on_hangup
from ustht_tui.tui.paste import guard_pastes

if TYPE_CHECKING:
    from textual.app import App

_LEAVE_SCREEN = "\x1b[?1049l"  # from the alternate screen back to the shell's
_RESET_AND_ERASE_LINE = "\x1b[0m\x1b[2K"


def app(session: Session, editor_environment: dict[str, str] | None = None) -> int:
    """Run the app, and again for each project that the person goes to. Returns the exit status."""
    # With the Kitty keyboard protocol, some terminals lose what an input method types.
    os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
    # A key's paint waits for the next frame; none is drawn at rest.
    os.environ.setdefault("TEXTUAL_FPS", "250")
    sys.setswitchinterval(0.001)  # a busy worker thread hands back to the keys this often
    guard_pastes()
    forgive_lost_output()
    status, next_project = _run(session, editor_environment)
    try:
        while next_project:
            session = Session(next_project, readonly=session.readonly)
            set_language(session.settings.language)
            status, next_project = _run(session, editor_environment)
    except BaseException:
        print(_LEAVE_SCREEN, end="", file=sys.stderr, flush=True)
        raise
    return status


def _keep_screen_for_next(running: "App[Any]") -> None:
    """Stay on the alternate screen when the app ends for another project, or the shell's would flash up."""

    class Staying(running.driver_class):  # type: ignore[name-defined,misc]
        def write(self, data: str) -> None:
            if running.return_value:
                data = data.replace(_LEAVE_SCREEN, "")
            super().write(data)

    running.driver_class = Staying


def _run(session: Session, editor_environment: dict[str, str] | None) -> tuple[int, Path | None]:
    """Run the app on one project. Returns the exit status, and the project that the person chose to go to."""
    from ustht_tui.tui.app import UsthtApp

    remember(session)
    running = UsthtApp(session)
    _keep_screen_for_next(running)
    running.editor.environment = editor_environment or running.editor.environment

    def tell_while_blocked(message: Message) -> None:
        """Write a message straight onto the last row, since nothing is painted during a wait for the lock."""
        if running._driver:
            line = styled.line(message)
            line.truncate(running.size.width - 1, overflow="ellipsis")
            to_last_row = f"\x1b[{running.size.height};1H"
            running._driver.write(f"{to_last_row}{_RESET_AND_ERASE_LINE}{line.plain}")
            running.call_later(lambda: running.screen.refresh())

    disk.lock_wait.tell = tell_while_blocked

    def stop(number: int) -> None:
        """Exit on a signal, with the status that a shell would give."""
        if not (number == signal.SIGINT and running.editor.is_open):  # that Ctrl+C was for the editor
            running.exit(None, 128 + number)

    async def run_until_told() -> None:
        """Run the app until it quits, a signal stops it, or its terminal closes."""
        for name in ("SIGTERM", "SIGHUP", "SIGINT"):
            with suppress(AttributeError, NotImplementedError):  # Windows
                number = getattr(signal, name)
                asyncio.get_running_loop().add_signal_handler(number, stop, number)
        hangup = asyncio.create_task(on_hangup(running.exit))
        await running.run_async()
        hangup.cancel()

    asyncio.run(run_until_told())
    return running.return_code or 0, running.return_value


def demo(session: Session) -> int:
    """Run the app on a throwaway project. The editor keeps the real environment, and so its settings."""
    from ustht_tui.tui.demo import demo_session

    environment = dict(os.environ)
    with demo_session(session) as throwaway:
        return app(throwaway, environment)
