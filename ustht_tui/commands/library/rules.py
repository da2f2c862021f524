"""`rules …`"""

from ustht_tui.commands.library.skills import register_kind

register_kind("rules")
