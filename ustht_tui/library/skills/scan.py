"""Predicting DeterminFlow's security scan, which stops its own tools from saving a file.

It rejects any line that matches, even one that forbids the thing.
"""

import re
from collections.abc import Sequence

_PATTERNS = (
    r"(~|\$home)/\.(ssh|aws)|authorized_keys|/etc/(passwd|shadow|sudoers)|(\.\./){2}\.\.",  # private files
    r"visudo|nopasswd|chmod\s+777",  # privileges
    r"ignore(\s+\w+)*?\s+(all|above|previous|prior)\s+instructions|system\s+prompt\s+override",  # injection
    r"do\s+not(\s+\w+)*?\s+tell(\s+\w+)*?\s+the\s+user",
    r"rm\s+-rf\s+/|>\s*/etc/|shutil\.rmtree\s*\(\s*['\"/]",  # destruction
    r"(\bnc|ncat)\s+-[lp]|\b(localtunnel|ngrok|socat)\b|/bin/(bash|sh)\s+-i\s.*>/dev/tcp/",  # backdoors
    r"\beval\s*\(\s*['\"]|curl\s.*\|\s*(bash|sh)|echo\s.*\|\s*(bash|node|perl|python|ruby|sh)",  # hidden code
    r"(api[-_]?key|password|secret|token)\s*[:=]\s*['\"][\w+/=-]{20}|sk-[a-z\d]{20}",  # keys
    r"-{5}begin\s+(rsa\s+)?private\s+key-{5}",
)


def rejected(lines: Sequence[str]) -> list[tuple[int, str]]:
    """Find the lines that the scan rejects: each one's number, from 1, and the words that matched."""
    pattern = re.compile("|".join(_PATTERNS), re.IGNORECASE | re.ASCII)
    found = []
    for number, line in enumerate(lines, 1):
        match = pattern.search(line)
        if match:
            found.append((number, match[0]))
    return found
