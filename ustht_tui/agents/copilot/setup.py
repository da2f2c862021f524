"""Which hooks Copilot CLI runs.

It is told to allow no command: its settings allow only a whole program, and a hook's leave beats the person's refusal.
"""

from collections.abc import Callable
from pathlib import Path

from ustht_tui.agents.copilot import COPILOT
from ustht_tui.agents.loading.settings import table_in
from ustht_tui.agents.setup import AgentSetup, InstalledHook, Stop
from ustht_tui.files.git import find_checkout

_OFF = "disableAllHooks"
_PROJECT_SETTINGS = (".github/copilot/settings.local.json", ".github/copilot/settings.json")


class CopilotSetup(AgentSetup):
    always_asks = True

    def hook_folder(self, folder: Path) -> Path:
        """It reads hooks at the top of the repository, wherever it is started."""
        checkout = find_checkout(folder)
        if checkout:
            return checkout.top
        return folder

    def hook_files(self, start: Path) -> list[Path]:
        return super().hook_files(self.hook_folder(start))

    def stops(self, start: Path) -> Callable[[InstalledHook], Stop | None]:
        """The switch in the person's own settings stops no hook, whatever its docs say."""
        settings = [self.hook_folder(start) / name for name in _PROJECT_SETTINGS]
        switches = {path: table_in(path, comments=True).get(_OFF) for path in settings}
        deciding = [path for path in settings if switches[path] is not None][:1]

        def stop_of(hook: InstalledHook) -> Stop | None:
            for path in (*deciding, hook.path):
                if table_in(path, comments=True).get(_OFF) is True:
                    return self.switched_off(_OFF, path)
            return None

        return stop_of


SETUP = CopilotSetup(COPILOT)
