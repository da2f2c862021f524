"""Which hooks Claude Code runs, and how it is told to allow our commands."""

from collections.abc import Callable
from pathlib import Path

from ustht_tui import system
from ustht_tui.agents.claude import CLAUDE, SHARED_SETTINGS
from ustht_tui.agents.claude.settings import managed_settings, settings_at
from ustht_tui.agents.loading.settings import table_in
from ustht_tui.agents.setup import AgentSetup, InstalledHook, Listed, Stop, allowed_prefixes

_OFF = "disableAllHooks"


class ClaudeSetup(AgentSetup):
    def hook_files(self, start: Path) -> list[Path]:
        return list(settings_at(start).tables)

    def stops(self, start: Path) -> Callable[[InstalledHook], Stop | None]:
        stop = self._stop_of_all(start)
        return lambda hook: stop

    def _stop_of_all(self, start: Path) -> Stop | None:
        managed = table_in(managed_settings())
        for key in (_OFF, "allowManagedHooksOnly"):
            if managed.get(key) is True:
                return self.forbidden(key, managed_settings())
        for path, is_off in settings_at(start).each(_OFF).items():
            if is_off is True:
                return self.switched_off(_OFF, path)
            # The team's file can't switch on what the person switched off.
            if path != start / SHARED_SETTINGS:
                break
        return None

    def is_trusted(self, hook: InstalledHook) -> bool:
        """The folder's trust covers all hooks, the person's own too."""
        return True

    def allowing_lists(self, by_path: str, *, in_home: bool) -> list[Listed]:
        tools = ["Bash"]
        if system.HAS_POWERSHELL:
            tools.append("PowerShell")
        rules = [f"{tool}({prefix} *)" for tool in tools for prefix in allowed_prefixes(by_path)]
        return [Listed(("permissions", "allow"), rules)]


SETUP = ClaudeSetup(CLAUDE)
