"""`rules …`"""

from ustht_tui.features.library.skills_commands import register_kind

register_kind("rules")
