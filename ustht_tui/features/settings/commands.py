"""The commands that show the settings, and save one."""

import json
from argparse import Namespace

from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, app_command, command
from ustht_tui.config.settings import user_config
from ustht_tui.features.settings.preferences import config_problems, save_setting
from ustht_tui.messages import say
from ustht_tui.session.session import Session


@command("config", "cli.config")
def config(session: Session, arguments: Namespace) -> Result:
    """List every setting in force, with the file that it comes from."""
    settings = session.settings
    lines = [say("config.user_file", path=user_config())]
    items = []
    for key, value in settings.values.items():
        origin = settings.origins.get(key)
        shown = "-" if value is None else json.dumps(value, ensure_ascii=False, default=str)
        lines.append(f"{key:<22} {shown:<12} ({origin or say('config.default')})")
        items.append({"key": key, "value": value, "origin": origin or "default"})
    result = Result(lines, items=items, data={"path": user_config()})
    return result.with_problems(config_problems(settings), session.project)


@app_command("save-setting", effects=Effect.FILES)
def save(session: Session, arguments: Namespace) -> Result:
    """Set `key` to `value` in the user's config."""
    return Result.of(save_setting(session, arguments.key, arguments.value))
