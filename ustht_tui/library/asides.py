"""Finding the parts of a markdown file that tell of what is gone, planned or made up, and so needn't exist."""

import re
from collections.abc import Sequence

from ustht_tui.text.markdown import code_lines

_NOT_THERE = re.compile(
    r"\b(?:removed|deleted|retired|deprecated|obsolete|planned|future|roadmap|to-?dos?|examples?|templates?"
    r"|change ?log|history|(?:to|will) be (?:created|added)|files to create|new files|creates)\b"
    r"|已删|删除|移除|废弃|弃用|计划|规划|待实现|待办|示例|例如|模板|变更记录|更新日志|新建|创建",
    re.IGNORECASE,
)
_HEADING = re.compile(r"(#{1,6}) ")
_LIST_OR_TABLE = re.compile(r"\s|[-*+|]\s|\d+[.)]\s")


def asides(lines: Sequence[str]) -> set[int]:
    """The lines, from 0, under such a heading, or in a list that such a line introduces. A title doesn't count."""
    code = code_lines(lines)
    found = set()
    section_level = 0  # of the heading that made this an aside
    in_list = False
    for number, line in enumerate(lines):
        heading = None if number in code else _HEADING.match(line)
        if heading:
            level = len(heading[1])
            in_list = False
            if level <= section_level:
                section_level = 0
            if not section_level and level > 1 and _NOT_THERE.search(line):
                section_level = level
        elif line and number not in code and not _LIST_OR_TABLE.match(line):
            in_list = line.rstrip("* ").endswith((":", "：")) and bool(_NOT_THERE.search(line))
            if not section_level:
                continue
        if section_level or in_list:
            found.add(number)
    return found
