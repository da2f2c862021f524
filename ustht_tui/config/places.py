"""Where ustht keeps things, and where the files that ship with it are."""

import os
import zlib
from contextlib import suppress
from pathlib import Path

from ustht_tui import system
from ustht_tui.config.user_folders import user_folder, user_state

# Each holds a project's path: in its state folder, so that no two processes write one list, and in a waiting store.
STATE_PATH_FILE = "path"
WAITING_PATH_FILE = "project"
_PACKAGE = Path(__file__).parent.parent


def config_folder() -> Path:
    return Path(user_folder("XDG_CONFIG_HOME", ".config", "user_config_path"))


def state_folder() -> Path:
    return Path(user_state())


def data_folder() -> Path:
    return Path(user_folder("XDG_DATA_HOME", ".local/share", "user_data_path"))


def personal_link() -> Path:
    """The personal store's place. It may be a link, as into a dotfiles repository."""
    return data_folder() / "personal"


def personal_root() -> Path:
    return Path(os.path.realpath(personal_link()))


def bundled(name: str) -> Path:
    """The path of a theme or a template. It is inside the package once installed, and beside it in a checkout."""
    installed = _PACKAGE / "bundled"
    if installed.is_dir():
        return installed / name
    return _PACKAGE.parent / name


def template(name: str) -> str:
    """The text of a bundled template."""
    return bundled(f"templates/{name}").read_text(encoding="utf-8")


def ledger_path(state: Path) -> Path:
    """The record of what was reviewed in the store of the project with this state folder."""
    return state / "reviewed" / "ledger.json"


def project_state(project: Path) -> Path:
    """The project's folder in the user's state directory."""
    return _folder_for(project, state_folder() / "projects", STATE_PATH_FILE)


def waiting_folder() -> Path:
    """Holds the stores of the projects that have no `.ustht/` yet."""
    return Path(os.path.realpath(data_folder() / "waiting"))


def waiting_root(project: Path) -> Path:
    return _folder_for(project, waiting_folder(), f".tui/{WAITING_PATH_FILE}")


def _folder_for(project: Path, parent: Path, path_file: str) -> Path:
    """The project's folder in `parent`. On macOS, that may be one that was made for another spelling of its path."""
    if not system.MACOS:
        return parent / _folder_name(project)
    on_disk = system.real_path(project)
    folder = parent / _folder_name(Path(on_disk))
    if folder.exists():
        return folder
    for file in sorted(parent.glob(f"*/{path_file}")):
        with suppress(OSError, ValueError):
            spelled = os.fsdecode(file.read_bytes()).rstrip("\r\n")
            if (
                system.comparable(spelled) == system.comparable(on_disk)
                and system.real_path(spelled) == on_disk
            ):
                return parent / file.relative_to(parent).parts[0]
    return folder


def _folder_name(project: Path) -> str:
    return f"{project.name[:40]}-{zlib.crc32(bytes(project)):08x}"


def personal_ledger() -> Path:
    """The record of what was reviewed in the personal store."""
    return ledger_path(project_state(data_folder()))
