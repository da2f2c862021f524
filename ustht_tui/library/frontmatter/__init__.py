"""YAML frontmatter as it is really written: read leniently, and edited by splicing lines."""

from ustht_tui.library.frontmatter.block import Frontmatter, parse
from ustht_tui.library.frontmatter.edit import scalar, set_value

__all__ = ["Frontmatter", "parse", "scalar", "set_value"]
