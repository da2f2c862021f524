"""Passwords among a program's arguments. Patterns stay linear as in `secret_shapes`."""

import re
from collections.abc import Iterator

from ustht_tui.text.patterns import regex
from ustht_tui.text.secret_shapes import is_literal, is_talk

_USER = r"[\w.@\\-]{1,60}"
# A program, and what comes right before the password among its arguments.
_PROGRAMS = (
    (r"mysql\w{0,6}|mariadb(?:-\w{1,6})?|7z[az]?|(?:un)?rar", r"-p"),
    (r"(?:redis|valkey|keydb)-(?:cli|benchmark)", r"(?:-a|--pass) "),
    (r"sshpass", r"(?<=sshpass )-p ?"),
    (r"mongo(?:sh|dump|restore|import|export)?|cqlsh|cypher-shell|beeline", r"-p "),
    (r"(?:docker|podman|nerdctl|skopeo|registry|az|oc|cf) login|twine upload", r"-p "),
    (r"sqlcmd|bcp|[io]sql|mosquitto_[ps]ub|ipmitool|(?:un)?zip", r"-P "),
    (r"ldap(?:search|add|modify|delete|whoami|passwd)", r"-w "),
    (r"ssh-keygen", r"-[NP] "),
    (r"keytool|jarsigner", r"-(?:src|dest)?(?:store|key)pass "),
    (r"openssl", r"(?:pass:|-k )"),
    (r"htpasswd", r"-[a-zA-Z]{0,3}b[a-zA-Z]{0,3} (?:\S{1,100} )?\S{1,60} (?=\S{1,100}(?: |$))"),
    (r"curl|https?|xh", rf"(?:-u ?|-a |--(?:user|auth|proxy-user)[ =])['\"]?{_USER}:(?!//)"),
    (r"[wx]freerdp3?", r"/p:"),
    (r"lftp", rf"-u {_USER},"),
    (r"smbclient|rpcclient", rf"-U ?['\"]?{_USER}%"),
    (r"sqlplus|expdp|impdp|rman", r"\w{1,30}/(?=[^\s/]{1,100}@|[^\s/.]{1,100}(?: |$))"),
    (r"rabbitmqctl", rf"(?:add_user|change_password) {_USER} "),
)
_PROGRAM = regex(
    rf"(?<![\w-])(?=[\w.-]{{2,20}}+ )(?:{'|'.join(f'({names})' for names, _ in _PROGRAMS)})(?:\.exe)?(?= )",
    re.ASCII,
)
_COMMAND_END = regex(r" (?:&&|\|\|?) |; |`|(?<!\\)\n")
_LONGEST_COMMAND = 300
_VALUE = r"""(?:'([^'\n]{1,100})'|"([^"\n]{1,100})"|([!#-&(-_a-~]{1,100}))"""
_BARE_VALUE = 3  # the group of `_VALUE` that has no quotes
_ANYWHERE = regex(
    rf"(?:--(?:[a-z]{{1,12}}-)?pass(?:word|wd|phrase) |requirepass |masterauth |REDISCLI_AUTH="
    rf"|(?i:identified (?:with \w{{1,30}} )?by|(?:with|login|encrypted) password) (?=['\"])"
    rf"|\becho (?=\S{{1,100}} ?\| ?(?:sudo -S|[^\n|]{{0,80}}--password-stdin))){_VALUE}",
    re.ASCII,
)


def in_commands(text: str) -> Iterator[tuple[int, int]]:
    """The spans of passwords that are given as a program's arguments."""
    matches = list(_ANYWHERE.finditer(text))
    for program in _PROGRAM.finditer(text):
        _, flag = _PROGRAMS[(program.lastindex or 1) - 1]
        limit = program.end() + _LONGEST_COMMAND
        end = _COMMAND_END.search(text, program.end(), limit)
        argument = re.compile(rf"(?<= ){flag}{_VALUE}", re.ASCII)
        given = argument.search(text, program.end(), end.start() if end else limit)
        if given:
            matches.append(given)
    for match in matches:
        group = match.lastindex or 0
        value = match[group]
        is_quoted = group != _BARE_VALUE
        if not is_quoted:
            value = value.rstrip(".,;:)")
        if len(value) >= 4 and is_literal(value) and not is_talk(value) and not _is_prose(value):
            yield match.start(group), match.start(group) + len(value)


def _is_prose(value: str) -> bool:
    """Whether this is the next flag, or the sentence going on: "never pass --password directly"."""
    return value.startswith("-") or bool(
        re.fullmatch(
            r"flags?|options?|arguments?|param\w*|with|without|when|unless|because|instead|from|into|only|here|that|then"
            r"|again|anymore|inline|for|prompts?|will|[a-z]+ly|(?:requir|need|us|allow|deprecat|support|follow)ed|[A-Z]+",
            value,
        )
    )
